package dev.iagent.cell;

import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** What %undo leaves alone. */
class UndoCellsTest extends KernelFixture {
  @Test
  void theOnlyCopyOfALargeFileStays() {
    write("data.csv", "1,2\n".repeat(3_000_000));
    assertThat(agent.ok("!gzip data.csv").text()).contains("data.csv cannot be undone");
    assertThat(agent.ok("%undo").text()).contains("only copy");
    assertThat(file("data.csv.gz")).exists();
  }

  @Test
  void whatTheUserSavesWhileTheCellWaitsStays() {
    write("essay.md", "draft");
    model.will(bash("echo 1 >first"));
    model.otherwise(
        request -> {
          write("essay.md", "mine");
          model.will(text("Done."));
          return bash("echo 2 >second");
        });
    assertThat(agent.ok("Work.").text()).doesNotContain("essay.md");
    agent.ok("%undo");

    assertThat(folder.toFile().list((in, name) -> !name.startsWith(".")))
        .containsExactly("essay.md");
    assertThat(read("essay.md")).isEqualTo("mine");
  }

  @Test
  void whatUndoDoesNotCoverIsNamed() throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("git", "init", "-q", folder.toString()).start().waitFor())
        .isZero();
    write("a", "");

    assertThat(agent.ok("!git status").text()).doesNotContain("undone");
    assertThat(agent.ok("!git add .").text()).contains(".git/ are not tracked");
    agent.ok("!(until test -e go; do sleep 0.02; done; touch late) >/dev/null 2>&1 &");
    write("go", "");
    Ran.waitUntil(() -> Files.exists(file("late")));
    assertThat(agent.ok("%tool ls").text()).contains("late cannot be undone");
  }
}
