package dev.iagent.workspace.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.iagent.agent.ToolResult;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.ChangeTracker.Changes;
import dev.iagent.workspace.changes.ChangeTracker.Limits;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest {
  @TempDir Path root;
  @TempDir Path home;
  private final Cancellation never = new Cancellation();
  private Workspace workspace;
  private ChangeTracker tracker;
  private Undo undo;
  private long cells;

  @BeforeEach
  void open() {
    workspace = Workspace.at(root);
    tracker =
        new ChangeTracker(workspace, home, new Authors(root.resolve("own.ipynb"), () -> false));
    undo = new Undo(tracker);
  }

  @Test
  void whatTheUserChangedSinceIsLeftAloneAndNamed() throws Exception {
    shell("echo 0 | tee edited deleted plain");
    cell("echo 1 | tee edited plain made; rm deleted; mkdir folder");
    shell("echo mine | tee edited deleted made folder/mine");
    assertThat(undo.undo(never).leftAlone())
        .containsOnlyKeys("edited", "deleted", "made", "folder");
    assertThat(shell("cat edited deleted made folder/mine plain"))
        .isEqualTo("mine mine mine mine 0");
    shell("echo mine >plain");
    assertThat(undo.redo(never).leftAlone()).containsOnlyKeys("plain");
  }

  @Test
  void neverGoesThroughALink(@TempDir Path outside) throws Exception {
    shell("mkdir a b .git; echo 0 | tee a/gone b/gone");
    cell("rm a/gone b/gone; echo 1 | tee a/made b/made");
    shell(
        "mv a/made %1$s; mv b/made .git; rmdir a b; ln -s %1$s a; ln -s .git b".formatted(outside));
    assertThat(undo.undo(never).leftAlone()).containsOnlyKeys("a/gone", "b/gone");
    assertThat(outside.toFile().list()).containsExactly("made");
    assertThat(root.resolve(".git").toFile().list()).containsExactly("made");
  }

  @Test
  void aRenamedFileWithNoCopyIsNotDeleted() throws Exception {
    shell("head -c 11000000 /dev/zero >big; echo lost >small");
    assertThat(cell("mv big moved; mv small renamed").notices().toString())
        .contains("big cannot be undone");
    FileTree.discard(home.resolve("undo/objects"));
    assertThat(undo.undo(never).leftAlone()).containsOnlyKeys("big", "moved", "renamed");
    assertThat(root.toFile().list()).containsExactlyInAnyOrder("moved", "small", "renamed");
  }

  @Test
  void whatIsNotTrackedIsSaidAtOnceAndAgainByTheUndo() throws Exception {
    shell("mkdir -p node_modules old/.git");
    cell("touch earlier");

    assertThat(
            cell("touch node_modules/a.js; rm -r old/.git; mkdir env; touch env/pyvenv.cfg")
                .notices())
        .map(Text::english)
        .containsExactly(
            "Changes to env/, node_modules/, old/.git/ are not tracked and cannot be undone.");
    assertThat(undo.undo(never).leftAlone()).hasSize(3);
    assertThat(root.resolve("earlier")).exists();
  }

  @Test
  void trimmingTakesTheOldestCellsCopiesLastOfAllAndALostOneIsNamed() throws Exception {
    tracker =
        new ChangeTracker(
            workspace,
            home,
            new Authors(root.resolve("own.ipynb"), () -> false),
            new Limits(100, 4000));
    undo = new Undo(tracker);
    shell("printf %1000s precious >a");
    cell("rm a");
    for (int i = 0; i < 8; i++) {
      shell("printf %1000s " + i + " >b");
      cell("true");
    }
    assertThat(undo.undo(never).leftAlone()).isEmpty();
    assertThat(shell("cat a; rm a")).isEqualTo("precious");
    for (int i = 0; i < 8; i++) {
      cell("printf %1000s v" + i + " >b");
    }
    for (int i = 0; i < 4; i++) {
      assertThat(undo.undo(never).leftAlone()).isEmpty();
    }
    assertThat(undo.undo(never).leftAlone()).isEqualTo(Map.of("b", Text.of("its copy is lost")));
    assertThat(shell("cat b")).isEqualTo("v3");
  }

  @Test
  void aMarkMaySplitACellAndANewChangeEndsTheRedos() throws Exception {
    cell("echo 1 >a");
    long mark = undo.checkpoint();
    cells--;
    cell("echo 2 >a");
    cell("echo 3 >a; touch b");
    assertThat(undo.revert(each -> each >= mark).count()).isEqualTo(2);
    assertThat(shell("cat *")).isEqualTo("1");
    assertThat(undo.canRedo()).isFalse();
    undo.undo(never);
    cell("true");
    assertThat(undo.canRedo()).isTrue();
    cell("touch c");
    assertThat(undo.canRedo()).isFalse();
  }

  @Test
  void anInterruptedUndoCanBeRunAgain() throws Exception {
    cell("touch a");
    var interrupted = new Cancellation();
    interrupted.cancel();
    assertThat(undo.undo(interrupted).changedAnything()).isFalse();
    undo.undo(never);
    assertThat(root).isEmptyDirectory();
  }

  private Changes cell(String command) throws Exception {
    try (var unused = tracker.watchAll(never)) {

      shell(command);
    }
    Changes changes = tracker.finish();
    undo.record(++cells, changes);
    return changes;
  }

  private String shell(String command) throws Exception {
    Process process = new ProcessBuilder("sh", "-ec", command).directory(root.toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).isZero();
    return output.strip().replace('\n', ' ');
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gzip big",
        "split -b 50000 big part; rm big",
        "gzip -c big >>small; rm big",
        "mv .cache/model .",
        "gzip -c .cache/model >m.gz; rm -r .cache",
        "grep 77777 big >errors.txt && rm big",
        "gzip -c big >b.gz; : >big"
      })
  void whatMayBeTheOnlyCopyStays(String command) throws Exception {
    shell("seq 1500000 >big; echo 0 >small; mkdir .cache; seq 99 >.cache/model");
    cell(command);
    String after = shell("cksum *");

    assertThat(undo.undo(never).leftAlone())
        .containsValue(Text.of("it may be the only copy of what the cell lost"));
    assertThat(shell("cksum *")).isEqualTo(after);
  }

  @Test
  void aLossInOneCallKeepsAllThatItsCellWroteAndWhatWasDeletedComesBack() throws Exception {
    shell("seq 1500000 >big; echo 0 >small");
    cell("gzip -k big; rm small");
    cells--;
    cell("rm big");

    assertThat(undo.undo(never).leftAlone()).containsOnlyKeys("big", "big.gz");
    assertThat(shell("ls")).isEqualTo("big.gz small");
  }

  @Test
  void eachVersionThatItRemovesIsInTheAtticAtAnySize() throws Exception {
    cell("echo 1 >a; seq 1500000 >big");
    cells--;
    cell("echo 2 >a");

    Path attic = undo.undo(never).attic().orElseThrow();
    assertThat(root).isEmptyDirectory();
    assertThat(shell("cd " + attic + "; cat a earlier-1/a; tail -1 big")).isEqualTo("2 1 1500000");

    undo.redo(never);
    assertThat(shell("cat a; tail -1 big")).isEqualTo("2 1500000");
    assertThat(undo.undo(never).leftAlone()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileToolKeepsTheOldFileAtAnySize(boolean insideACommand) throws Exception {
    cell("seq 1500000 >big");
    try (Cancellation.Registration unused = insideACommand ? tracker.watchAll(never) : () -> {}) {
      tracker.watchFile(
          root.resolve("big"),
          never,
          () -> {
            workspace.write("big", new byte[1]);
            return ToolResult.ok(Text.NONE, "");
          });
    }
    Changes changes = tracker.finish();
    undo.record(++cells, changes);

    assertThat(changes.notices()).singleElement().asString().contains("is kept");
    assertThat(undo.undo(never).leftAlone()).isEmpty();
    assertThat(shell("tail -1 big")).isEqualTo("1500000");
    assertThat(undo.undo(never).leftAlone()).isEmpty();
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aWriteThatFailsLeavesNoChangeAndNothingInTheAttic() throws Exception {
    shell("seq 1500000 >big");
    tracker.watchFile(root.resolve("big"), never, () -> ToolResult.failed(Text.of(""), ""));

    assertThat(tracker.finish().all()).isEmpty();
    assertThat(Attic.allIn(home)).isEmptyDirectory();
  }

  @Test
  void whatWasPackedOrUnpackedWithinTheCapsIsUndone() throws Exception {
    shell("seq 99 | tee a b; touch -d 2020-01-01 a; touch -d 2021-01-01 b; tar cf t b; rm b");
    cell("gzip a");
    cell("tar xf t");

    assertThat(undo.undo(never).leftAlone()).isEmpty();
    assertThat(undo.undo(never).leftAlone()).isEmpty();
    assertThat(shell("ls")).isEqualTo("a t");
  }

  @Test
  void aFileThatJupyterLabSavedDuringACommandIsTheUsers() throws Exception {
    shell("echo 0 >essay.md; mkdir .ipynb_checkpoints");
    try (var unused = tracker.watchAll(never)) {
      shell("echo mine | tee essay.md .ipynb_checkpoints/essay-checkpoint.md; touch made");
    }
    undo.record(1, tracker.finish());
    undo.undo(never);

    assertThat(shell("ls; cat essay.md")).isEqualTo("essay.md mine");
  }

  @Test
  void aDamagedCopyIsMadeAnew() throws Exception {
    shell("echo precious >a");
    cell("true");
    for (File copy : home.resolve("undo/objects").toFile().listFiles()) {
      Files.writeString(copy.toPath(), "garbled!\n");
    }
    open();
    cell("rm a");
    undo.undo(never);

    assertThat(shell("cat a")).isEqualTo("precious");
  }

  @Test
  void anUndoWaitsWhileTheTrackerMayTrimTheStore() throws Exception {
    cell("touch a");
    var undoing = new Thread(() -> undo.undo(never));
    tracker.watchFile(
        root.resolve("b"),
        never,
        () -> {
          undoing.start();
          await().until(() -> undoing.getState() == Thread.State.BLOCKED);
          assertThat(root.resolve("a")).exists();
          return ToolResult.failed(Text.NONE, "");
        });
    undoing.join();
    assertThat(root).isEmptyDirectory();
  }

  @Test
  void aRedoTakesFromTheAtticWhatTheStoreHasLost() throws Exception {
    cell("echo precious >a");
    undo.undo(never);
    FileTree.discard(home.resolve("undo/objects"));
    assertThat(undo.redo(never).leftAlone()).isEmpty();
    assertThat(shell("cat a")).isEqualTo("precious");
  }
}
