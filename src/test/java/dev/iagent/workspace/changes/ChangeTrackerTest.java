package dev.iagent.workspace.changes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.FileChange;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.ChangeTracker.Changes;
import dev.iagent.workspace.changes.ChangeTracker.Limits;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Confinement;
import dev.iagent.workspace.process.Confinements;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeTrackerTest {
  @TempDir Path root;
  @TempDir Path home;
  private Workspace workspace;
  private ChangeTracker tracker;

  @BeforeEach
  void open() {
    workspace = Workspace.at(root);
    tracker =
        new ChangeTracker(workspace, home, new Authors(root.resolve("own.ipynb"), () -> false));
  }

  @Test
  void reportsWhatACommandDidButNotWhatTheUserDidBetweenCells() throws IOException {
    put("edited", "one");
    put("gone/deep", "two");
    put("touched", "three");
    assertThat(
            describe(
                cell(
                    "echo -n 1 >edited; rm -r gone; touch touched; ln -s edited link; mkfifo pipe")))
        .containsExactly("edited: one > 1", "gone/deep: two > -", "link: - > edited");
    put("edited", "mine");
    put("users", "new");
    assertThat(describe(cell("echo -n 2 >edited; chmod +x touched")))
        .containsExactly("edited: mine > 2", "touched: three > three");
  }

  @Test
  void callsOfOneCellAreJoinedAndNoCallTakesNoCopy() throws IOException {
    put("a", "1");
    assertThat(tracker.finish().files()).isEmpty();
    assertThat(home).isEmptyDirectory();
    try (var unused = tracker.watchAll(new Cancellation())) {
      put("a", "2");
    }
    assertThat(describe(cell("echo -n 3 >a"))).containsExactly("a: 1 > 3");
  }

  @Test
  void seesASameSizeEditWhoseTimeWasSetBack() throws IOException {
    Path file = put("a", "one");
    FileTime time = Files.getLastModifiedTime(file);
    cell("sleep 0.2");
    try (var unused = tracker.watchAll(new Cancellation())) {
      Files.setLastModifiedTime(put("a", "two"), time);
    }
    assertThat(describe(tracker.finish())).containsExactly("a: one > two");
  }

  @Test
  void metadataIsNotTrustedWithinAClockTick() {
    var second = FileTime.from(Instant.parse("2025-01-01T00:00:00Z"));
    var coarse = new Stat(0, 0, 0, 0, second.to(TimeUnit.NANOSECONDS));
    assertThat(coarse.isSettledAt(second.toInstant().plusSeconds(2))).isFalse();
    assertThat(coarse.isSettledAt(second.toInstant().plusSeconds(4))).isTrue();
  }

  @Test
  void skipsCachesEnvironmentsAndTheKernelsOwnFiles() throws IOException {
    tracker =
        new ChangeTracker(
            workspace, root.resolve("home"), new Authors(root.resolve("own.ipynb"), () -> false));
    put("run.jsonl", "");
    var call = tracker.watchAll(new Cancellation());
    tracker.ignore(root.resolve("run.jsonl"));
    for (String path :
        List.of(
            ".git/x",
            ".iagent/x",
            "a/__pycache__/x",
            "node_modules/x",
            "env/pyvenv.cfg",
            "env/lib/x",
            ".ipynb_checkpoints/x",
            "home/log",
            "run.jsonl",
            ".env")) {
      put(path, "x");
    }
    call.close();
    assertThat(describe(tracker.finish())).containsExactly(".env: - > x");
    assertThat(Files.getPosixFilePermissions(root.resolve("home/undo")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void onlyTheKernelsOwnNotebookIsKnownToSaveItself() throws IOException {
    put("own.ipynb", "1");
    put("other/own.ipynb", "1");

    assertThat(describe(cell("echo -n 2 | tee own.ipynb other/own.ipynb")))
        .containsExactly("other/own.ipynb: 1 > 2");
  }

  @Test
  void aFilePastTheCapIsListedWithANotice() {
    Changes changes = cell("head -c 11000000 /dev/zero >big");
    assertThat(changes.files().get(0).after().size()).isEqualTo(11_000_000);
    assertThat(changes.files().get(0).after().bytes()).isEmpty();
    assertThat(cell("echo >>big").notices()).singleElement().asString().contains("big", "10 MB");
    Changes next = cell("true");
    assertThat(next.files()).isEmpty();
    assertThat(next.notices()).isEmpty();
  }

  @Test
  void inAHugeFolderWhatFitsIsTrackedAndTheRestIsOwnedUpToOnce() throws IOException {
    tracker =
        new ChangeTracker(
            workspace,
            home,
            new Authors(root.resolve("own.ipynb"), () -> false),
            new Limits(10, 1 << 20));
    for (int i = 0; i < 12; i++) {
      put("data/" + i, "x");
    }
    put("src/deep/a", "0");
    Changes changes = cell("echo -n 1 >src/deep/a; rm data/1");
    assertThat(describe(changes)).containsExactly("src/deep/a: 0 > 1");
    assertThat(changes.notices()).singleElement().asString().contains("data/", "not tracked");
    assertThat(cell("true").notices()).isEmpty();
  }

  @Test
  void theStoreIsTrimmedAndAnotherKernelCopiesAgainWhatItLost(@TempDir Path other)
      throws IOException {
    put("mine", "precious");
    cell("sleep 0.2");
    cell("true");
    var second =
        new ChangeTracker(
            Workspace.at(other),
            home,
            new Authors(root.resolve("own.ipynb"), () -> false),
            new Limits(100, 4000));
    for (int i = 0; i < 10; i++) {
      Files.writeString(other.resolve("file"), Integer.toString(i).repeat(1000));
      second.watchAll(new Cancellation()).close();
      second.finish();
    }
    assertThat(home.resolve("undo/objects").toFile().list()).hasSize(4);
    assertThat(describe(cell("rm mine"))).containsExactly("mine: precious > -");
  }

  @Test
  void opensTheSampleStore() throws Exception {
    FileTree.copy(
        Path.of(getClass().getResource("/formats/undo-1").toURI()), home, new Cancellation());
    var store = new ContentStore(home, 1000);
    store.open();
    assertThat(store.read("5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03"))
        .contains("hello\n".getBytes(StandardCharsets.UTF_8));
  }

  @Test
  void aNewerStoreIsLeftAloneAndChangesAreStillListed() throws IOException {
    Path store = Files.createDirectory(home.resolve("undo"));
    Files.writeString(store.resolve("format"), "iagent undo store 2\n");
    Changes changes = cell("touch a");
    assertThat(changes.files()).extracting(FileChange::path).containsExactly("a");
    assertThat(changes.notices()).singleElement().asString().contains("newer iagent");
    assertThat(store.toFile().list()).containsExactly("format");
  }

  @Test
  void randomChangesAreAllReported() throws IOException {
    var random = new Random(2);
    Map<String, String> files = new TreeMap<>();
    for (int round = 0; round < 200; round++) {
      changeAtRandom(files, random);
      Map<String, String> before = new TreeMap<>(files);
      try (var unused = tracker.watchAll(new Cancellation())) {
        changeAtRandom(files, random);
      }
      var paths = new TreeSet<>(before.keySet());
      paths.addAll(files.keySet());
      assertThat(describe(tracker.finish()))
          .isEqualTo(
              paths.stream()
                  .filter(path -> !Objects.equals(before.get(path), files.get(path)))
                  .map(
                      path ->
                          path
                              + ": "
                              + before.getOrDefault(path, "-")
                              + " > "
                              + files.getOrDefault(path, "-"))
                  .toList());
    }
  }

  private void changeAtRandom(Map<String, String> files, Random random) throws IOException {
    for (int n = random.nextInt(6); n > 0; n--) {
      String path = "d/".repeat(random.nextInt(3)) + random.nextInt(3);
      String target = "d/".repeat(random.nextInt(3)) + random.nextInt(3);
      if (!files.containsKey(path) || random.nextBoolean()) {
        files.put(path, "v" + random.nextInt(4));
        put(path, files.get(path));
      } else if (files.containsKey(target)) {
        files.put(target, files.remove(path));
        Files.move(root.resolve(path), root.resolve(target), StandardCopyOption.ATOMIC_MOVE);
      } else {
        files.remove(path);
        Files.delete(root.resolve(path));
      }
    }
  }

  private Changes cell(String command) {
    try (var unused = tracker.watchAll(new Cancellation());
        var commands =
            new Commands(
                workspace,
                Map.of("PATH", System.getenv("PATH")),
                new Secrets(),
                () -> Confinements.NONE)) {
      commands.run(
          command, Confinement.Role.USER, Commands.DEFAULT_TIMEOUT, text -> {}, new Cancellation());
    }
    return tracker.finish();
  }

  private Path put(String path, String text) throws IOException {
    Files.createDirectories(root.resolve(path).getParent());
    return Files.writeString(root.resolve(path), text);
  }

  private static List<String> describe(Changes changes) {
    return changes.files().stream()
        .map(change -> change.path() + ": " + text(change.before()) + " > " + text(change.after()))
        .toList();
  }

  private static String text(FileChange.Content content) {
    return content == null
        ? "-"
        : new String(content.bytes().orElseThrow(), StandardCharsets.UTF_8);
  }
}
