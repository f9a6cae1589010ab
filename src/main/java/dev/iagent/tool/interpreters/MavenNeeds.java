package dev.iagent.tool.interpreters;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.aether.artifact.Artifact;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.util.artifact.ArtifactIdUtils;

/**
 * All that a notebook has asked of Maven, as a project's POM would hold it. Of two with one name,
 * the later counts.
 *
 * @param managed those that BOMs give a version
 */
public record MavenNeeds(
    List<Dependency> libraries, List<Dependency> managed, List<RemoteRepository> repositories) {
  public static final MavenNeeds NONE = new MavenNeeds(List.of(), List.of(), List.of());

  public MavenNeeds withRepository(String id, String address) {
    var repository = new RemoteRepository.Builder(id, "default", address).build();
    return plus(new MavenNeeds(List.of(), List.of(), List.of(repository)));
  }

  MavenNeeds plus(MavenNeeds more) {
    return new MavenNeeds(
        merged(libraries, more.libraries, MavenNeeds::nameOf),
        merged(managed, more.managed, MavenNeeds::nameOf),
        merged(repositories, more.repositories, RemoteRepository::getId));
  }

  static Optional<String> versionIn(List<Dependency> some, Artifact library) {
    return some.stream()
        .filter(each -> nameOf(each).equals(ArtifactIdUtils.toVersionlessId(library)))
        .map(each -> each.getArtifact().getVersion())
        .findFirst();
  }

  private static String nameOf(Dependency library) {
    return ArtifactIdUtils.toVersionlessId(library.getArtifact());
  }

  private static <T> List<T> merged(List<T> earlier, List<T> later, Function<T, String> name) {
    Map<String, T> all = new LinkedHashMap<>();
    Stream.concat(earlier.stream(), later.stream())
        .forEach(each -> all.put(name.apply(each), each));
    return List.copyOf(all.values());
  }
}
