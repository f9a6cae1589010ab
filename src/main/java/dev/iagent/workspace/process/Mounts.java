package dev.iagent.workspace.process;

import dev.iagent.util.Cancellation;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The file system as a sandboxed process sees it. It is read-only unless a rule says otherwise. A
 * rule for a deeper path wins. At the same path, the later rule wins.
 *
 * <p>A copy of a workspace also appears at its original's path, under the same rules.
 */
final class Mounts {
  static final Path TMP = Path.of("/tmp");
  private static final Path RUN = Path.of("/run");
  private static final Pattern GPU = Pattern.compile("nvidia.*|dri|kfd|dxg|accel");

  private final Workspace workspace;
  private final Path emptyFile;
  private final Map<Path, List<String>> rules = new TreeMap<>();
  private final Set<Path> visible = new HashSet<>();
  private final Set<Path> emptied = new TreeSet<>();

  Mounts(Workspace workspace, Path privateTemp, Path emptyFile) {
    this.workspace = workspace;
    this.emptyFile = emptyFile;
    show(Path.of("/"), "--ro-bind");
    put(Path.of("/dev"), List.of("--dev"));
    put(Path.of("/proc"), List.of("--proc"));
    Stream.ofNullable(new File("/dev").list((dev, name) -> GPU.matcher(name).matches()))
        .flatMap(Stream::of)
        .forEach(name -> put(Path.of("/dev", name), List.of("--dev-bind-try", "/dev/" + name)));
    // A process that can open the user's terminal can type into it.
    put(Path.of("/dev/tty"), List.of("--ro-bind", "/dev/null"));
    put(TMP, List.of("--bind", FileNames.text(privateTemp)));
    // A read-only socket still answers, and those in /run lead to Docker and the desktop.
    real(RUN).forEach(this::empty);
    keep(workspace.original());
    keep(workspace.root());
    show(workspace.root(), "--bind");
  }

  /** Leaves a place readable even though it is in /tmp or /run, which are replaced. */
  void keep(Path place) {
    real(place).forEach(this::uncover);
    // The way there may lead through a link.
    if ((place.startsWith(RUN) || place.startsWith(TMP)) && Files.exists(place)) {
      uncover(place.normalize());
    }
  }

  /** Sends the writes to a folder outside the workspace to a copy of it. */
  void standIn(Path place, Path copy) {
    if (isVisible(place) && !workspace.toCopy(place).startsWith(workspace.root())) {
      if (!Files.exists(copy)) {
        FileTree.copy(place, copy, new Cancellation());
      }
      put(place, List.of("--bind", FileNames.text(copy)));
    }
  }

  /** Mounts another file over this one, read-only. */
  void cover(Path file, Path other) {
    if (isVisible(file) && Files.exists(workspace.toCopy(file))) {
      put(file, List.of("--ro-bind", FileNames.text(other)));
    }
  }

  /** Mounts another folder over this one. */
  void replace(Path place, Path other) {
    put(place, List.of("--bind", FileNames.text(other)));
    visible.removeAll(namesOf(place));
  }

  /** Shows a place read-only if a folder above it is hidden, and also what it is a link to. */
  void reveal(Path place) {
    Path link =
        Workspace.real(place.resolveSibling(""))
            .resolve(Objects.requireNonNullElse(place.getFileName(), place));
    Stream.of(link, Workspace.real(place))
        .filter(each -> !isVisible(each) && !rules.containsKey(each))
        .forEach(each -> show(each, "--ro-bind-try"));
  }

  /** Shows a folder even if it is inside a hidden one. */
  void share(Path place, boolean mayWrite) {
    show(place, mayWrite ? "--bind" : "--ro-bind");
  }

  void protect(Path place) {
    real(place)
        .filter(path -> path.startsWith(workspace.root()))
        .forEach(path -> show(path, "--ro-bind"));
  }

  /** Shows a file or folder as empty. Call this late, and for a folder before what is in it. */
  void hide(Path named) {
    Path place = workspace.toCopy(named);
    // The whole of /tmp is replaced already, and nothing would run without the root.
    if (place.equals(workspace.root())
        || TMP.startsWith(place)
        || !isVisible(place)
        || !Files.exists(place)) {
      return;
    }
    if (Files.isDirectory(place)) {
      empty(place);
    } else {
      put(place, List.of("--ro-bind", FileNames.text(emptyFile)));
    }
    // Renaming a folder above would carry the place away from its rule. A mount cannot be renamed.
    for (Path above = place.getParent();
        above != null && above.startsWith(workspace.root());
        above = above.getParent()) {
      if (!rules.containsKey(above) && !above.startsWith(workspace.stateFolder())) {
        show(above, "--bind");
      }
    }
  }

  /** As options for bubblewrap. Paths sort with each folder before what is in it. */
  List<String> options() {
    var options = new ArrayList<String>();
    rules.forEach(
        (place, rule) -> {
          options.addAll(rule);
          options.add(FileNames.text(place));
        });
    emptied.forEach(place -> options.addAll(List.of("--remount-ro", FileNames.text(place))));
    return options;
  }

  /** The real place, if anything is there. */
  static Stream<Path> real(Path place) {
    return Stream.of(place).filter(Files::exists).map(Workspace::real);
  }

  // In /tmp the whole top folder is shown, read-only. A program needs the files around it, and a
  // write just outside the workspace should fail.
  private void uncover(Path place) {
    if (place.getNameCount() > 1 && !isVisible(place)) {
      show(place.startsWith(TMP) ? TMP.resolve(place.getName(1)) : place, "--ro-bind");
    }
  }

  /** The folders that bubblewrap makes in the private /tmp, to mount on. */
  Stream<Path> pointsInTemp() {
    return rules.keySet().stream()
        .filter(place -> place.startsWith(TMP) && place.getNameCount() > 1)
        .map(place -> TMP.resolve(place.getName(1)));
  }

  boolean isVisible(Path place) {
    Path nearest = place;
    while (nearest != null && !rules.containsKey(nearest)) {
      nearest = nearest.getParent();
    }
    return visible.contains(nearest);
  }

  private void show(Path place, String option) {
    put(place, List.of(option, FileNames.text(place)));
    visible.addAll(namesOf(place));
  }

  private void empty(Path place) {
    put(place, List.of("--tmpfs"));
    visible.removeAll(namesOf(place));
    emptied.addAll(namesOf(place));
  }

  private void put(Path place, List<String> rule) {
    namesOf(place).forEach(name -> rules.put(name, rule));
  }

  private List<Path> namesOf(Path place) {
    Path own = workspace.toCopy(place);
    return List.of(own, FileTree.moved(own, workspace.root(), workspace.original()));
  }
}
