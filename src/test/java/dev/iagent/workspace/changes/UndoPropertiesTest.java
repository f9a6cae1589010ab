package dev.iagent.workspace.changes;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.ToolResult;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class UndoPropertiesTest {
  private static final List<String> NAMES = List.of("a", "b", "c d");
  private static final List<String> MODES = List.of("rwx------", "rwxr-xr-x", "rwxrwx--x");
  private static final int CELLS = 4;

  @Property(seed = "3", tries = 60)
  void undoGivesBackEachEarlierTreeAndRedoEachLaterOne(@ForAll Random random) throws IOException {
    Path scratch = Files.createTempDirectory("undo");
    try {
      check(Files.createDirectory(scratch.resolve("work")), scratch.resolve("home"), random);
    } finally {
      FileTree.discard(scratch);
    }
  }

  private static void check(Path root, Path home, Random random) throws IOException {
    var never = new Cancellation();
    var tracker =
        new ChangeTracker(
            Workspace.at(root), home, new Authors(root.resolve("own.ipynb"), () -> false));
    var undo = new Undo(tracker);
    change(root, 12, random);
    List<Map<Path, String>> trees = new ArrayList<>(List.of(tree(root)));
    for (int cell = 0; cell < CELLS; cell++) {
      long mark = undo.checkpoint();
      for (int call = random.nextInt(3); call >= 0; call--) {
        try (var unused = tracker.watchAll(never)) {
          change(root, random.nextInt(6), random);
        }
        undo.record(cell, tracker.finish());
      }
      if (undo.checkpoint() > mark) {
        trees.add(tree(root));
      } else {
        assertThat(tree(root)).isEqualTo(trees.get(trees.size() - 1));
      }
    }
    for (int i = trees.size() - 2; i >= 0; i--) {
      assertThat(undo.undo(never).leftAlone()).isEmpty();
      assertThat(tree(root)).isEqualTo(trees.get(i));
    }
    for (Map<Path, String> later : trees.subList(1, trees.size())) {
      assertThat(undo.redo(never).leftAlone()).isEmpty();
      assertThat(tree(root)).isEqualTo(later);
    }
    undo.revert(mark -> true);
    assertThat(tree(root)).isEqualTo(trees.get(0));
  }

  private static void change(Path root, int times, Random random) throws IOException {
    for (int i = 0; i < times; i++) {
      Path path = somewhere(root, random);
      Path other = somewhere(root, random);
      byte[] bytes = new byte[random.nextInt(3)];
      random.nextBytes(bytes);
      switch (random.nextInt(8)) {
        case 0 -> clear(path);
        case 1, 2 -> Files.createDirectory(clear(path));
        case 3 -> Files.createSymbolicLink(clear(path), Path.of(pick(NAMES, random)));
        case 4 -> {
          if (Files.exists(path) && !Files.isSymbolicLink(path)) {
            Files.setPosixFilePermissions(
                path, PosixFilePermissions.fromString(pick(MODES, random)));
          }
        }
        case 5 -> {
          if (Files.exists(path) && !path.startsWith(other) && !other.startsWith(path)) {
            Files.move(path, clear(other));
          }
        }
        default ->
            Files.write(Files.isRegularFile(path, NOFOLLOW_LINKS) ? path : clear(path), bytes);
      }
    }
  }

  private static Path somewhere(Path folder, Random random) {
    Path path = folder.resolve(pick(NAMES, random));
    boolean deeper = Files.isDirectory(path, NOFOLLOW_LINKS) && random.nextInt(4) > 0;
    return deeper ? somewhere(path, random) : path;
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Path clear(Path path) {
    if (Files.exists(path, NOFOLLOW_LINKS)) {
      FileTree.discard(path);
    }
    return path;
  }

  private static Map<Path, String> tree(Path root) throws IOException {
    Map<Path, String> tree = new TreeMap<>();
    try (var paths = Files.walk(root)) {
      for (Path path : paths.toList()) {
        String mode =
            PosixFilePermissions.toString(Files.getPosixFilePermissions(path, NOFOLLOW_LINKS));
        tree.put(path, mode + " " + contents(path));
      }
    }
    return tree;
  }

  private static String contents(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      return "link to " + Files.readSymbolicLink(path);
    }
    return Files.isDirectory(path) ? "folder" : HexFormat.of().formatHex(Files.readAllBytes(path));
  }

  /** Files are moved, packed, copied and saved over, and some are too large to be kept. */
  @Property(seed = "5", tries = 120)
  void undoAndRedoDestroyNoContent(@ForAll Random random) throws IOException {
    Path scratch = Files.createTempDirectory("undo");
    try {
      checkNothingIsLost(
          Files.createDirectories(scratch.resolve("work/.cache")).getParent(),
          scratch.resolve("home"),
          random);
    } finally {
      FileTree.discard(scratch);
    }
  }

  private static void checkNothingIsLost(Path root, Path home, Random random) throws IOException {
    var never = new Cancellation();
    var workspace = Workspace.at(root);
    var tracker =
        new ChangeTracker(
            workspace,
            home,
            new Authors(root.resolve("own.ipynb"), () -> false),
            new ChangeTracker.Limits(100, 20_000));
    var undo = new Undo(tracker);
    List<String> names = List.of("a", "b", "c", "d", "e", ".cache/f");
    for (String name : List.of("a", "b", "c", ".cache/f")) {
      Files.writeString(root.resolve(name), content(name, random));
    }
    Set<String> touched = new HashSet<>();
    Set<Path> named = new HashSet<>();
    int cell = 0;
    for (int step = 0; step < 14; step++) {
      Path from = root.resolve(pick(names, random));
      Path to = root.resolve(pick(names, random));
      String fresh = content("v" + step, random);
      switch (random.nextInt(8)) {
        case 0 -> Files.writeString(to, fresh);
        case 1 ->
            tracker.watchFile(
                to,
                never,
                () -> {
                  AtomicFiles.write(to, fresh.getBytes(StandardCharsets.UTF_8));
                  return ToolResult.ok(Text.NONE, "");
                });
        case 2, 3, 4 -> {
          Set<String> before = marksIn(root);
          (random.nextInt(3) == 0 ? undo.redo(never) : undo.undo(never))
              .attic()
              .ifPresent(named::add);
          before.removeAll(marksIn(root));
          touched.addAll(before);
        }
        default -> {
          try (var unused = tracker.watchAll(never)) {
            if (Files.exists(from) && !from.equals(to)) {
              moveSomehow(from, to, random);
            }
            if (random.nextBoolean()) {
              Files.writeString(root.resolve(pick(names, random)), fresh); // An autosave.
            }
          }
        }
      }
      cell += random.nextInt(2);
      undo.record(cell, tracker.finish());

      Set<String> inAttics = new HashSet<>();
      for (Path attic : named) {
        inAttics.addAll(marksIn(attic));
      }
      assertThat(inAttics).containsAll(touched);
    }
  }

  private static String content(String mark, Random random) {
    return "<" + mark + ">" + " ".repeat(random.nextBoolean() ? 20 : 11_000);
  }

  private static void moveSomehow(Path from, Path to, Random random) throws IOException {
    switch (random.nextInt(4)) {
      case 0 -> Files.move(from, to, StandardCopyOption.REPLACE_EXISTING);
      case 1 -> Files.write(to, Files.readAllBytes(from));
      case 2 -> Files.delete(from);
      default -> {
        Files.writeString(to, "\0" + Files.readString(from).stripTrailing());
        Files.delete(from);
      }
    }
  }

  private static Set<String> marksIn(Path root) throws IOException {
    Set<String> marks = new HashSet<>();
    try (var paths = Files.walk(root)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        marks.add(markOf(file));
      }
    }
    return marks;
  }

  private static String markOf(Path file) throws IOException {
    return Files.readString(file).replace("\0", "").strip();
  }
}
