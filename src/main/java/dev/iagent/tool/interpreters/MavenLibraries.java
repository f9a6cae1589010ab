package dev.iagent.tool.interpreters;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.util.Threads;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.FileNames;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.runtime.standalonestatic.StandaloneStaticRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.resolution.ArtifactDescriptorException;
import org.eclipse.aether.util.artifact.ArtifactIdUtils;

/**
 * Fetches libraries with Maven's own resolver, and so through the user's mirrors and proxies.
 *
 * @param libraries the folder that the sandbox can see, to which the jars are copied
 * @param isOnline the setting network; without it, only what is missing is fetched
 */
public record MavenLibraries(Path userHome, Path libraries, Network network, boolean isOnline) {
  /** What a notebook needs from now on, and all the jars of that. */
  public record Fetched(MavenNeeds needs, List<ClassPath.Entry> jars, List<Text> warnings) {}

  private interface Addition {
    void addTo(MavenResolver resolver) throws RepositoryException, IOException;
  }

  /** The jars of some libraries, and of all that those need when they run. */
  public List<Path> fetch(List<String> coordinates, Cancellation cancellation) {
    return add(MavenNeeds.NONE, coordinates, cancellation).jars().stream()
        .map(ClassPath.Entry::path)
        .toList();
  }

  public Fetched add(MavenNeeds earlier, List<String> coordinates, Cancellation cancellation) {
    Addition all =
        resolver -> {
          for (String each : coordinates) {
            resolver.add(each);
          }
        };
    return await(Text.verbatim(String.join(", ", coordinates)), earlier, all, cancellation);
  }

  public Fetched add(MavenNeeds earlier, PomText pom, Cancellation cancellation) {
    return await(
        Text.of("the POM's libraries"), earlier, resolver -> resolver.add(pom), cancellation);
  }

  private Fetched await(Text what, MavenNeeds earlier, Addition more, Cancellation cancellation) {
    // An offline lesson should not wait for a repository in order to check what it has.
    var found =
        CompletableFuture.supplyAsync(
                () -> resolve(earlier, more, !isOnline), work -> Threads.start("maven", work))
            .exceptionallyCompose(
                failure ->
                    isOnline
                        ? CompletableFuture.failedFuture(failure)
                        : CompletableFuture.completedFuture(
                            resolve(earlier, more, /* offline= */ false)));
    // The resolver cannot be stopped, so an interrupt only ends the wait.
    while (!found.isDone()) {
      cancellation.sleep(Duration.ofMillis(20));
    }
    try {
      return found.join();
    } catch (CompletionException e) {
      throw new IagentException(
          "Could not fetch {0}: {1}",
          "Nothing was added, and the earlier libraries stay. Check the spelling, and the mirrors in ~/.m2/settings.xml.",
          what,
          Texts.cutEnd(String.valueOf(reason(e).getMessage()), 600));
    }
  }

  private Fetched resolve(MavenNeeds earlier, Addition more, boolean offline) {
    var overrides =
        ContextOverrides.create()
            .withUserSettings(true)
            .withMavenUserHomeOverride(userHome.resolve(".m2"));
    if (offline) {
      overrides.offline(true);
    }
    try (Context maven = new StandaloneStaticRuntime().create(overrides.build())) {
      var resolver = new MavenResolver(maven, network, earlier);
      more.addTo(resolver);
      List<ClassPath.Entry> jars =
          resolver.jars().stream()
              .map(jar -> new ClassPath.Entry(ArtifactIdUtils.toVersionlessId(jar), copy(jar)))
              .toList();
      return new Fetched(resolver.needs(), jars, resolver.warnings);
    } catch (RepositoryException | IOException e) {
      throw new CompletionException(e);
    }
  }

  /** The resolver's innermost failure, which alone says what the network did. */
  private static Throwable reason(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wraps =
        failure instanceof CompletionException || failure instanceof ArtifactDescriptorException;
    return cause != null && (wraps || cause instanceof RepositoryException)
        ? reason(cause)
        : failure;
  }

  private Path copy(Artifact artifact) {
    Path jar = artifact.getFile().toPath();
    Path copy =
        libraries.resolve("jars").resolve(artifact.getGroupId()).resolve(FileNames.name(jar));
    Io.run(
        Text.of("copy {0}", jar),
        () -> {
          if (!Files.exists(copy) || Files.mismatch(jar, copy) >= 0) {
            Files.createDirectories(copy.resolveSibling(""));
            AtomicFiles.write(copy, Files.readAllBytes(jar));
          }
        });
    return copy;
  }
}
