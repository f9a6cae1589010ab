package dev.iagent.model.local;

import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.OptionalLibraries;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The servers that iagent has fetched. A build's folder gets its name only once its program has run
 * here.
 *
 * @param folder not in the cache, which a model's commands can write to
 * @param builds those for this computer, the best first
 */
record ServerStore(Path folder, List<ServerBuild> builds, ModelFiles files) {
  static final Text BRING_YOUR_OWN =
      Text.of("Or put a llama-server on the PATH: https://github.com/ggml-org/llama.cpp/releases");

  /** The programs that are here, the best first. */
  List<Path> programs() {
    return builds.stream().map(this::programOf).filter(Files::isExecutable).toList();
  }

  /** What fetching means, for the user to agree to. */
  Text describe() {
    return Text.of(
        "A local model needs a server. iagent can download one, of about {0}, into {1}.",
        Download.size(best().bytes()), folder);
  }

  /** The program of the first build that is here or can be had, and that passes {@code trial}. */
  Path fetch(Consumer<Path> trial, RunContext context) {
    best();
    OptionalLibraries.ARCHIVES.require();
    List<Text> problems = new ArrayList<>();
    Text outcome = Text.of("No server was installed.");
    try {
      for (ServerBuild build : builds) {
        try {
          if (passes(programOf(build), trial)) {
            outcome = Text.of("{0} is installed already.", build.name());
          } else {
            install(build, trial, context);
            String host = files.address(build.site()).host();
            outcome = Text.of("Installed {0}, from {1}.", build.name(), host);
          }
          if (!problems.isEmpty()) {
            context.notice(
                Text.join(" ", problems)
                    .then(Text.of("A slower server is used. `iagent fetch-server` tries again.")));
          }
          return programOf(build);
        } catch (CancelledException e) {
          throw e;
        } catch (IagentException e) {
          problems.add(e.problem());
        }
      }
    } finally {
      context.emit(new Event.Progress(outcome, /* over= */ true));
    }
    List<String> variables = builds.stream().map(build -> build.site().variable).toList();
    throw new IagentException(
        Text.join("\n", problems),
        Text.of("Try again, or set {0} to a mirror.", String.join(" / ", variables))
            .then(BRING_YOUR_OWN));
  }

  private Path programOf(ServerBuild build) {
    return folder.resolve(build.folder()).resolve(build.program());
  }

  private static boolean passes(Path program, Consumer<Path> trial) {
    try {
      if (!Files.exists(program)) {
        return false;
      }
      trial.accept(program);
      return true;
    } catch (CancelledException e) {
      throw e;
    } catch (IagentException e) {
      return false;
    }
  }

  private ServerBuild best() {
    if (builds.isEmpty()) {
      throw new IagentException(
          Text.of("A local model needs a server, and iagent knows of none for this computer."),
          Text.of("Use a hosted model.").then(BRING_YOUR_OWN));
    }
    return builds.get(0);
  }

  private void install(ServerBuild build, Consumer<Path> trial, RunContext context) {
    FileTree.children(folder, TemporaryNames::isAbandoned).forEach(FileTree::discard);
    Path unfinished = folder.resolve(TemporaryNames.of("server"));
    Path finished = folder.resolve(build.folder());
    try {
      for (ServerBuild.Archive archive : build.archives()) {
        Path copy = folder.resolve("downloads").resolve(archive.fileName());
        if (Files.exists(copy) && !Hashes.sha256(copy).equals(archive.sha256())) {
          Files.delete(copy);
        }
        RemoteFile source =
            files.remote(build.site(), archive.path(), Optional.of(archive.sha256()));
        new Download(source, copy, context).complete();
        Unpacker.unpack(copy, unfinished);
      }
      trial.accept(unfinished.resolve(build.program()));
      if (!passes(programOf(build), trial)) { // Else another kernel was first.
        FileTree.discard(finished);
        Files.move(unfinished, finished, StandardCopyOption.ATOMIC_MOVE);
      }
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("unpack {0}", build.name()), e);
    } finally {
      FileTree.discard(unfinished);
    }
  }
}
