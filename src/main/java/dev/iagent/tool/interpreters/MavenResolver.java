package dev.iagent.tool.interpreters;

import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.FileTree;
import eu.maveniverse.maven.mima.context.Context;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.maven.model.io.DefaultModelReader;
import org.apache.maven.model.io.ModelReader;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.artifact.ArtifactProperties;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactDescriptorRequest;
import org.eclipse.aether.resolution.ArtifactDescriptorResult;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResult;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.VersionRangeRequest;
import org.eclipse.aether.resolution.VersionRequest;
import org.eclipse.aether.resolution.VersionResolutionException;
import org.eclipse.aether.util.artifact.SubArtifact;
import org.eclipse.aether.util.filter.DependencyFilterUtils;
import org.eclipse.aether.util.graph.transformer.ConflictResolver;
import org.eclipse.aether.util.graph.transformer.JavaScopeDeriver;
import org.eclipse.aether.util.graph.transformer.JavaScopeSelector;
import org.eclipse.aether.util.graph.transformer.SimpleOptionalitySelector;
import org.eclipse.aether.util.repository.SimpleArtifactDescriptorPolicy;
import org.eclipse.aether.util.repository.SimpleResolutionErrorPolicy;

/** One use of Maven's resolver: it adds to a notebook's needs, and then finds the jars of all. */
final class MavenResolver {
  private static final String RUNTIME = "runtime";

  final List<Text> warnings = new ArrayList<>();
  private final RepositorySystem system;
  private final List<RemoteRepository> usual;
  private final MavenNetwork connections;
  private final DefaultRepositorySystemSession session;
  private MavenNeeds needs;

  MavenResolver(Context maven, Network network, MavenNeeds needs) {
    this.needs = needs;
    system = maven.repositorySystem();
    usual = maven.remoteRepositories();
    connections = new MavenNetwork(network, maven.repositorySystemSession());
    session =
        new DefaultRepositorySystemSession(connections.session())
            // Else a library that was missing once would be taken for missing all day.
            .setResolutionErrorPolicy(new SimpleResolutionErrorPolicy(false, false))
            .setDependencyGraphTransformer(
                new ConflictResolver(
                    new NewestVersion(warnings::add),
                    new JavaScopeSelector(),
                    new SimpleOptionalitySelector(),
                    new JavaScopeDeriver()));
  }

  MavenNeeds needs() {
    return needs;
  }

  /** Takes GROUP:ARTIFACT[[:TYPE[:CLASSIFIER]]:VERSION]. */
  void add(String coordinates) throws RepositoryException, IOException {
    Artifact library = withVersion(coordinates);
    Artifact pom = pomOf(library).orElse(null);
    if (pom != null && library.getClassifier().isEmpty() && hasNoJar(pom)) {
      require(
          List.of(new Dependency(pom, RUNTIME)), describe(pom).getManagedDependencies(), List.of());
    } else {
      Artifact exact = pom == null ? library : library.setVersion(pom.getBaseVersion());
      require(List.of(new Dependency(exact, RUNTIME)), List.of(), List.of());
    }
  }

  void add(PomText text) throws RepositoryException, IOException {
    Path folder = TemporaryNames.newFolder("pom");
    try {
      Path file = Files.writeString(folder.resolve("pom.xml"), text.xml());
      Map<String, String> here = Map.of(ArtifactProperties.LOCAL_PATH, file.toString());
      ArtifactDescriptorResult pom = describe(new DefaultArtifact("notebook:notebook:pom:1", here));
      require(
          pom.getDependencies().stream()
              .filter(library -> !library.getScope().equals("system"))
              .map(library -> library.setScope(RUNTIME))
              .toList(),
          pom.getManagedDependencies(),
          // Every POM inherits central, which is among the usual ones.
          pom.getRepositories().stream().filter(each -> !each.getId().equals("central")).toList());
    } finally {
      FileTree.discard(folder);
    }
  }

  /** The jars of the libraries, and of all that those need when they run. */
  List<Artifact> jars() throws RepositoryException {
    var all = new CollectRequest(needs.libraries(), List.of(), repositories());
    var request = new DependencyRequest(all, DependencyFilterUtils.classpathFilter(RUNTIME));
    return system.resolveDependencies(session, request).getArtifactResults().stream()
        .map(ArtifactResult::getArtifact)
        .filter(artifact -> artifact.getExtension().equals("jar"))
        .toList();
  }

  private void require(
      List<Dependency> libraries, List<Dependency> managed, List<RemoteRepository> repositories) {
    for (Dependency library : libraries) {
      Artifact asked = library.getArtifact();
      MavenNeeds.versionIn(needs.libraries(), asked)
          .filter(earlier -> !earlier.equals(asked.getVersion()))
          .ifPresent(
              earlier ->
                  warnings.add(
                      Text.of(
                          "You have asked for two versions of {0}. The later request, for {1}, replaces that for {2}.",
                          asked.getGroupId() + ":" + asked.getArtifactId(),
                          asked.getVersion(),
                          earlier)));
    }
    needs = needs.plus(new MavenNeeds(libraries, managed, repositories));
  }

  /** With no version, it is the one named before, or a BOM's, or else the newest release. */
  private Artifact withVersion(String coordinates) throws RepositoryException {
    if (coordinates.indexOf(':') == coordinates.lastIndexOf(':')) {
      var newest = new DefaultArtifact(coordinates + ":RELEASE");
      Optional<String> known =
          MavenNeeds.versionIn(needs.libraries(), newest)
              .or(() -> MavenNeeds.versionIn(needs.managed(), newest));
      return newest.setVersion(known.isPresent() ? known.get() : newestRelease(newest));
    }
    // Ivy and Gradle write 4.11.+ for Maven's range [4.11.*].
    var library = new DefaultArtifact(coordinates.replaceFirst(":([^:]+\\.)\\+$", ":[$1*]"));
    var range = new VersionRangeRequest(library, repositories(), null);
    return Optional.ofNullable(system.resolveVersionRange(session, range).getHighestVersion())
        .map(version -> library.setVersion(version.toString()))
        .orElseThrow(() -> new RepositoryException("No version matches " + library.getVersion()));
  }

  private String newestRelease(Artifact library) throws RepositoryException {
    try {
      return system
          .resolveVersion(session, new VersionRequest(library, repositories(), null))
          .getVersion();
    } catch (VersionResolutionException e) {
      // Its own message is only of the local repository, which is asked first.
      List<Exception> all = e.getResult().getExceptions();
      throw all.isEmpty() ? e : new RepositoryException(all.get(all.size() - 1).getMessage());
    }
  }

  private Optional<Artifact> pomOf(Artifact library) {
    var request = new ArtifactRequest(new SubArtifact(library, "", "pom"), repositories(), null);
    try {
      return Optional.of(system.resolveArtifact(session, request).getArtifact());
    } catch (RepositoryException e) {
      return Optional.empty(); // A jar can do without. If that is missing too, it will be said.
    }
  }

  /**
   * A POM with no jar is a BOM, or stands for the libraries that it lists. One that was relocated
   * does not count.
   */
  private boolean hasNoJar(Artifact pom) throws RepositoryException, IOException {
    var model = new DefaultModelReader().read(pom.getFile(), Map.of(ModelReader.IS_STRICT, false));
    return model.getPackaging().equals("pom") && describe(pom).getRelocations().isEmpty();
  }

  private ArtifactDescriptorResult describe(Artifact pom) throws RepositoryException {
    var strict =
        new DefaultRepositorySystemSession(session)
            .setArtifactDescriptorPolicy(new SimpleArtifactDescriptorPolicy(false, false));
    return system.readArtifactDescriptor(
        strict, new ArtifactDescriptorRequest(pom, repositories(), null));
  }

  private List<RemoteRepository> repositories() {
    // The user's mirrors stand in for the notebook's repositories too.
    List<RemoteRepository> added = system.newResolutionRepositories(session, needs.repositories());
    return Stream.concat(usual.stream(), added.stream()).map(connections::connected).toList();
  }
}
