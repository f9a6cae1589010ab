package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.util.Parallel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PaidRepliesTest extends NotebookFixture {
  private static final String READ = "%agent --fresh Read it.";

  @BeforeEach
  void numberTheReplies() {
    model.otherwise(
        sent ->
            sent.equals(List.of("Read it."))
                ? calls("read_file", "{'path':'a.txt'}")
                : says("Reply " + model.sent().size() + "."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%config temperature=0.3",
        "%config model=other",
        "%config system_prompt=Deutsch",
        "%config max_tokens=9"
      })
  void anotherSettingIsAnotherRequest(String setting) {
    assertThat(
            List.of(paid("Hello"), paid(setting, "Hello"), paid("Hello"), paid(setting, "Hello")))
        .containsExactly(1, 1, 0, 0);
  }

  @Test
  void aRequestThatIsMadeAgainGetsAReplyOfItsOwn() {
    String twice = "%agent --fresh Roll.\n%agent --fresh Roll.";
    assertThat(List.of(paid(twice), paid(twice))).containsExactly(2, 0);
  }

  @Test
  void otherToolsOrAChangedAttachmentMakeAnotherRequest() throws IOException {
    write("one");
    assertThat(
            List.of(paid("Say @a.txt"), paid("%agent --tools ls Say @a.txt"), paid("Say @a.txt")))
        .containsExactly(1, 1, 0);
    write("two");
    assertThat(adding().run("Say @a.txt")).contains("Reply 3.").doesNotContain("paid.jsonl");
    write("one");
    assertThat(adding().run("Say @a.txt")).contains("Reply 1.", "paid.jsonl");
  }

  @Test
  void eachResultIsPaidForOnce() throws IOException {
    var random = new Random(5);
    Set<Integer> seen = new HashSet<>();
    for (int i = 0; i < 12; i++) {
      int content = random.nextInt(4);
      write("x".repeat(500) + content + "x".repeat(500));
      int expected = seen.isEmpty() ? 2 : seen.contains(content) ? 0 : 1;
      assertThat(paid(READ)).isEqualTo(expected);
      seen.add(content);
    }
  }

  @Test
  void aRunThatFailedGoesOnFromWhatItPaidFor() throws IOException {
    write("one");
    model.will(calls("read_file", "{'path':'a.txt'}")).otherwise(sent -> null);
    assertThatThrownBy(() -> paid(READ)).hasMessageContaining("401");
    numberTheReplies();
    assertThat(List.of(paid(READ), paid(READ))).containsExactly(1, 0);
  }

  @Test
  void aLineWithNoDigestIsMatchedByWhatItHolds() throws IOException {
    write("one");
    paid(READ);
    Files.writeString(
        file(),
        Files.readString(file()).replaceAll(",\"request\":\\{.*?}|,\"settings\":\"\\w+\"", ""));
    assertThat(paid(READ)).isZero();
    write("two");
    assertThat(List.of(paid(READ), paid(READ))).containsExactly(1, 0);
  }

  @Test
  void kernelsThatAddAtOnceKeepEachOthersReplies() {
    String[] tasks =
        IntStream.range(0, 24).mapToObj(i -> "%agent --fresh Task " + i).toArray(String[]::new);
    List<Notebook> kernels = List.of(adding(), adding(), adding());
    Parallel.map(
        List.of(0, 1, 2),
        3,
        k -> IntStream.range(0, 8).mapToObj(i -> kernels.get(k).run(tasks[8 * k + i])).toList());
    assertThat(paid(tasks)).isZero();
  }

  @Test
  void recordOffLeavesTheAddingOnAndAnotherKernelsReplyIsUsed() {
    Notebook other = adding();
    assertThat(paid("%record off", "One")).isOne();
    other.run("One");
    assertThat(model.sent()).hasSize(1);
  }

  @Test
  void aTornOrDeletedFileLosesNothing() throws IOException {
    Notebook kernel = adding();
    kernel.run("One");
    Files.writeString(file(), "{\"type\":\"task\",\"tu", StandardOpenOption.APPEND);
    kernel.run("Two");
    Files.delete(file());
    kernel.run("Three");
    assertThat(paid("One", "Two", "Three")).isZero();
  }

  @Test
  void aFileOfOver50MbOpensAndGrows() throws IOException {
    paid("One");
    String line =
        "{\"type\":\"embedding\",\"model\":\"m\",\"of\":\"a\",\"vector\":\""
            + "A".repeat(1_000_000)
            + "\"}\n";
    Files.writeString(file(), line.repeat(51), StandardOpenOption.APPEND);
    assertThat(List.of(paid("One", "Two"), paid("One", "Two"))).containsExactly(1, 0);
  }

  /** How many requests the model gets when a new kernel runs these cells. */
  private int paid(String... cells) {
    int before = model.sent().size();
    List.of(cells).forEach(adding()::run);
    return model.sent().size() - before;
  }

  private Notebook adding() {
    Notebook notebook = start("A.ipynb");
    notebook.run("%replay paid.jsonl --add");
    return notebook;
  }

  private Path file() {
    return folder.resolve("paid.jsonl");
  }

  private void write(String content) throws IOException {
    Files.writeString(folder.resolve("a.txt"), content);
  }
}
