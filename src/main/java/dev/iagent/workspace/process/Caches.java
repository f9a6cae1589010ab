package dev.iagent.workspace.process;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Gives libraries a lasting place to write. The real ~/.cache and ~/.local/share hold programs that
 * run outside the sandbox, such as uv's packages and Jupyter's kernels. So a folder of ours is
 * mounted in their place, and new files go there.
 */
record Caches(UserPlaces places, Path workspace, Path store) {
  /** The variable by which a library is told where its downloads go, and its usual folder. */
  private static final Map<String, String> DOWNLOADS =
      Map.of(
          "HF_HOME", ".cache/huggingface",
          "TORCH_HOME", ".cache/torch",
          "MODELSCOPE_CACHE", ".cache/modelscope",
          "NLTK_DATA", "nltk_data",
          "SCIKIT_LEARN_DATA", "scikit_learn_data",
          "TFDS_DATA_DIR", "tensorflow_datasets",
          "GENSIM_DATA_DIR", "gensim-data",
          "KERAS_HOME", ".keras");

  private static final Set<String> HOLD_PROGRAMS =
      Set.of(
          "applications dbus-1 flatpak fnm jupyter mamba mise ms-playwright nvim pip pipx pnpm pre-commit pypoetry systemd uv virtualenvs"
              .split(" "));

  /**
   * The caches that the user already has. Their own code may write in them, and a model's code must
   * ask.
   */
  static List<Path> inUse(UserPlaces places) {
    Stream<Path> folders =
        Stream.concat(places.cache(), places.data())
            .flatMap(folder -> FileTree.children(folder, any -> true).stream());
    Stream<Path> downloads =
        DOWNLOADS.entrySet().stream()
            .flatMap(each -> places.standard(each.getKey(), each.getValue()));
    return Stream.concat(folders, downloads).filter(Files::exists).toList();
  }

  /** Returns the variables that lead libraries there. */
  Map<String, String> addTo(Mounts mounts, boolean seesHome) throws IOException {
    Path own = store.resolve(seesHome ? "user" : "model");
    Path named = Files.createDirectories(own.resolve("libraries")).toRealPath();
    mounts.share(named, /* mayWrite= */ true);
    layOver(usual("XDG_CACHE_HOME", ".cache"), own.resolve("cache"), mounts, seesHome);
    layOver(usual("XDG_DATA_HOME", ".local/share"), own.resolve("data"), mounts, seesHome);

    Map<String, String> variables = new TreeMap<>();
    variables.put("XDG_CACHE_HOME", FileNames.text(named));
    Map.of("MPLCONFIGDIR", "matplotlib", "IPYTHONDIR", "ipython", "npm_config_cache", "npm")
        .forEach((name, folder) -> variables.put(name, FileNames.text(named.resolve(folder))));
    DOWNLOADS.forEach(
        (name, inHome) -> {
          // What the user has downloaded already is not fetched again.
          Optional<Path> users =
              usual(name, inHome).filter(folder -> seesHome && Files.isDirectory(folder));
          users.ifPresent(folder -> mounts.share(folder, /* mayWrite= */ true));
          if (users.isEmpty() || places.named(name).findAny().isEmpty()) {
            variables.put(
                name, FileNames.text(users.orElse(named.resolve(Path.of(inHome).getFileName()))));
          }
        });
    named.resolve("nltk_data").toFile().mkdir(); // NLTK passes over a folder that is not there.
    return variables;
  }

  private Optional<Path> usual(String variable, String inHome) {
    return Stream.concat(places.named(variable), UserPlaces.within(places.named("HOME"), inHome))
        .limit(1)
        .map(Workspace::real)
        .filter(folder -> !folder.startsWith(workspace) && !Mounts.TMP.startsWith(folder))
        .filter(
            folder ->
                places.homes().map(Workspace::real).noneMatch(home -> home.startsWith(folder)))
        .findFirst();
  }

  /** Puts a folder of ours in the place of a real one, whose contents may show through. */
  private static void layOver(Optional<Path> place, Path ours, Mounts mounts, boolean showsThrough)
      throws IOException {
    if (place.isEmpty()
        || !(place.get().toFile().mkdirs()
            || (Files.isDirectory(place.get()) && Files.isReadable(place.get())))) {
      return;
    }
    mounts.replace(place.get(), Files.createDirectories(ours));
    for (Path real : FileTree.list(place.get(), any -> showsThrough, Integer.MAX_VALUE)) {
      Path inOurs = ours.resolve(real.getFileName());
      boolean isFree = !Files.exists(inOurs, NOFOLLOW_LINKS);
      if (Files.isSymbolicLink(real)) {
        if (isFree) {
          Files.createSymbolicLink(inOurs, Workspace.real(real));
        }
      } else if (Files.isDirectory(real)
          ? isFree || Files.isDirectory(inOurs, NOFOLLOW_LINKS)
          : Files.isRegularFile(real) && (isFree || Files.isRegularFile(inOurs, NOFOLLOW_LINKS))) {
        mounts.share(real, !HOLD_PROGRAMS.contains(FileNames.name(real)));
      }
    }
  }
}
