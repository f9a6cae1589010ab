package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.iagent.agent.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The workspace's full path, met by a fork or a compared run, leads to that run's copy. */
class FullPathsTest extends NotebookFixture {
  private Notebook notebook;
  private Path real;

  private static Message.Assistant runs(String command) {
    return calls("bash", "{'command': '%s'}".formatted(command));
  }

  /** Before step 2, n holds 1. Today it holds 2. The script adds to it and prints it. */
  private void runTask(String sandbox) throws IOException {
    real = folder.toRealPath();
    notebook = start("a.ipynb");
    notebook.ok("%config sandbox=" + sandbox);
    assumeTrue(sandbox.equals("off") || notebook.ok("Hi.").text().contains("sandbox on"));
    Files.writeString(real.resolve("add.sh"), "echo x >> %s/n; cat %1$s/n".formatted(real));
    model.will(runs("echo 1 > n"), runs("echo 2 > n"), says("Old."));
    notebook.ok("Work.");
  }

  private String resultIn(String cell, Message.Assistant call) {
    model.will(call, says("New."));
    notebook.ok(cell);
    List<String> sent = lastSent();
    return sent.get(sent.size() - 1).replace("\n", " ").strip();
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "off"})
  void inAScriptACallOrACheck(String sandbox) throws IOException {
    runTask(sandbox);
    String n = real + "/n";

    assertThat(resultIn("%fork 2", runs("sh add.sh"))).isEqualTo("1 x");
    assertThat(resultIn("%%compare fake\nGo.", runs("sh add.sh"))).isEqualTo("2 x");
    assertThat(resultIn("%fork 2", runs("rm " + n + "; ls"))).isEqualTo("add.sh");
    assertThat(resultIn("%fork 2", calls("read_file", "{'path': '" + n + "'}"))).endsWith("1");
    notebook.ok(
        "%%fork 2 --into a --check 'shell grep -x 1 %s' --check 'file %1$s'".formatted(n)
            + " --check 'python open(\"%s\").read(1) == \"1\"'".formatted(n));
    assertThat(notebook.ok("%python a[0]['passed']").text()).contains("True");
    assertThat(real.resolve("n")).hasContent("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "off"})
  void whatAForkWritesOutlivesItsCopy(String sandbox) throws IOException {
    runTask(sandbox);
    resultIn("%fork 2", runs("echo cat $PWD/n > show.sh; echo >> add.sh"));

    assertThat(resultIn("%fork 3 --run " + (sandbox.equals("off") ? 2 : 3), runs("sh show.sh")))
        .isEqualTo("1");
    notebook.ok("%fork --apply");
    assertThat(real.resolve("show.sh")).hasContent("cat " + real + "/n");
    assertThat(real.resolve("add.sh")).hasContent("echo x >> %s/n; cat %1$s/n".formatted(real));
  }

  @Test
  void theSandboxLeadsEvenAPathThatIsWorkedOutAndHidesKeysUnderBothNames() throws IOException {
    Files.writeString(folder.resolve(".env"), "SHOP_API_KEY=sk-0123456789abcdefghij\n");
    runTask("auto");

    assertThat(resultIn("%fork 2", runs(inPieces() + "; echo 3 >> n; cat n"))).isEqualTo("1 3");
    assertThat(resultIn("%fork 2", runs("cat .env " + real + "/.env | grep 0123456789 | wc -l")))
        .isEqualTo("0");
    assertThat(real.resolve("n")).hasContent("2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%fork 2", "%%compare fake\nGo."})
  void withNoSandboxAChangeToTheRealWorkspaceIsShownAndCanBeUndone(String cell) throws IOException {
    runTask("off");
    model.will(runs(inPieces() + "; echo 3 > n"));

    assertThat(notebook.ok(cell).text()).contains("The real workspace changed");
    assertThat(real.resolve("n")).hasContent("3");
    notebook.ok("%undo");
    assertThat(real.resolve("n")).hasContent("2");
    assertThat(notebook.ok(cell).text()).doesNotContain("The real workspace changed");
  }

  private String inPieces() {
    return "cd " + real.getParent() + "; cd " + real.getFileName();
  }
}
