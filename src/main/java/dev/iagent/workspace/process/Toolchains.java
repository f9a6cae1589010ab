package dev.iagent.workspace.process;

import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds the programs that a user has installed, which run even where the home folder is hidden. */
record Toolchains(UserPlaces places, Programs programs) {
  private static final String IN_HOME =
      """
      .pyenv .python-version .virtualenvs .rye .pixi .conda/envs .conda/environments.txt miniconda3
      anaconda3 miniforge3 mambaforge micromamba .nvm .nvmrc .volta .bun .deno .rustup .cargo/bin
      .sdkman/candidates .jenv .rbenv .goenv .asdf .tool-versions .config/mise .local/bin .local/lib
      .local/pipx   .config/matplotlib .cache/matplotlib .matplotlib .fonts .agents/skills
      """;
  private static final String IN_DATA =
      "uv/python uv/tools mise pipx fnm pnpm mamba virtualenvs fonts";
  private static final String VARIABLES =
      """
      PATH PYTHONPATH LD_LIBRARY_PATH VIRTUAL_ENV CONDA_PREFIX CONDA_EXE MAMBA_ROOT_PREFIX PYENV_ROOT
      NVM_DIR RUSTUP_HOME GOROOT JAVA_HOME
      """;

  /**
   * What lies in the workspace does not count, since a command could make it a link to anywhere.
   */
  List<Path> all() {
    List<Path> homes = places.homes().map(Workspace::real).toList();
    return Stream.of(
            UserPlaces.within(places.homes(), IN_HOME),
            UserPlaces.within(places.data(), IN_DATA),
            places.named(VARIABLES),
            UserPlaces.absolute(System.getProperty("java.home")))
        .flatMap(found -> found)
        .filter(place -> Files.exists(place) && !programs.isInWorkspace(place.toFile()))
        .flatMap(place -> Stream.concat(Stream.of(place), linkedFrom(place, homes)))
        .flatMap(
            place ->
                Stream.concat(
                    Stream.of(place),
                    installationOf(place).filter(root -> !root.endsWith(".local"))))
        .filter(place -> homes.stream().noneMatch(home -> home.startsWith(Workspace.real(place))))
        .distinct()
        .toList();
  }

  /** Installers put links in ~/bin, and a virtual environment's Python is one. */
  private static Stream<Path> linkedFrom(Path folder, List<Path> homes) {
    if (!folder.endsWith("bin") || folder.startsWith("/usr") || folder.getNameCount() == 1) {
      return Stream.empty();
    }
    return FileTree.children(folder, Files::isSymbolicLink).stream()
        .map(Workspace::real)
        .filter(target -> SearchPath.isProgram(target.toFile()))
        .filter(target -> homes.stream().anyMatch(target::startsWith));
  }

  /** The folder that holds a program's bin beside a lib, or a version manager's shims. */
  private static Stream<Path> installationOf(Path place) {
    return Stream.iterate(place, Objects::nonNull, Path::getParent)
        .limit(2)
        .filter(
            folder ->
                folder.endsWith("shims")
                    || ((folder.endsWith("bin") || folder.endsWith("condabin"))
                        && Files.isDirectory(folder.resolveSibling("lib"))))
        .map(Path::getParent);
  }
}
