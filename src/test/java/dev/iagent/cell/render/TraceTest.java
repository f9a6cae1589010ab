package dev.iagent.cell.render;

import static dev.iagent.cell.render.Events.call;
import static dev.iagent.cell.render.Events.created;
import static dev.iagent.cell.render.Events.ended;
import static dev.iagent.cell.render.Events.files;
import static dev.iagent.cell.render.Events.finished;
import static dev.iagent.cell.render.Events.replied;
import static dev.iagent.cell.render.Events.started;
import static dev.iagent.cell.render.Events.step;
import static dev.iagent.cell.render.FakeScreen.showing;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.iagent.agent.Event;
import dev.iagent.agent.Event.Todo;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Usage;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TraceTest {
  private static final ToolCall LS = call("bash", "command", "ls");
  private static final ToolCall PWD = call("bash", "command", "pwd");
  private static final ToolResult LISTED = ToolResult.ok("exit 0", "a.py\n");

  private final FakeScreen screen = new FakeScreen();
  private final Trace trace = new Trace(screen, FakeScreen.viewer());

  @Test
  void aRunReadsWellInATerminalAndHasADisplayForEachStep() {
    FakeScreen run =
        showing(
            started(),
            step(1, new Message.User("Make a.py")),
            replied("Look first.", "Looking.", LS),
            new Event.CallStarted(LS, null),
            finished(LS, LISTED),
            step(2),
            replied("", "I made **it**."),
            files(created("a.py", "x = 1\n")),
            ended(true));

    assertThat(run.text())
        .isEqualTo(
            """
            qwen3 in ~/demo
            no sandbox · log: ~/log.jsonl
            Step 1/50
              What the model saw: 2 messages · 3,410 tokens
              Thinking · 3.1 s
                Look first.
              Looking.
              ▸ bash  ls  ✓ exit 0  12 ms
                a.py
            Step 2/50
              What the model saw: 1 message · 3,410 tokens · 3.1 s
            Answer
              I made **it**.
            Files
              a.py [created]  1 line
                x = 1
            ✓ Done
              2 steps · 17,300 tokens in · 9,000 cached · 860 out · $0.021 cost · 10.7 s total\
             (model 8.2 s, tools 2.5 s)""");
    assertThat(run.page().text())
        .contains("~/demo", "Look first.", "I made it.", "$0.021", "8.2 s");
    assertThat(run.page().select("details[open] > summary").eachText())
        .singleElement()
        .asString()
        .startsWith("a.py");
    assertThat(run.outputs()).hasSize(5);
    assertThat(run.isSettled()).isTrue();
  }

  @Test
  void aReplayNamesItsRecordingAndMarksRepliesThatDepartFromIt() {
    var said = new Message.Assistant("Hi", "", List.of(), null);
    FakeScreen run =
        showing(
            new Event.RunStarted(
                "critic", "scripted", "", "a.jsonl", Path.of("/w"), false, Path.of("/l"), "on", 0),
            step(1),
            replied(Reply.Origin.REPLAYED_OUT_OF_ORDER, said),
            step(2),
            replied(Reply.Origin.LIVE_AFTER_MISS, said));

    assertThat(run.page().text())
        .contains("critic", "replayed", "scripted", "a.jsonl", "out of order", "live not in the");
  }

  @Test
  void aTemporaryWorkspaceIsNotNamed() {
    Path made = Path.of("/tmp/iagent-9726417869016267661");
    Path named = Path.of("/tmp/iagent-2");

    assertThat(
            showing(new Event.RunStarted(null, "m", "", null, made, true, Events.HOME, "on", 0))
                .text())
        .startsWith("m in a temporary folder\n");
    assertThat(
            showing(new Event.RunStarted(null, "m", "", null, named, false, Events.HOME, "on", 0))
                .text())
        .startsWith("m in " + named);
  }

  @Test
  void aNestedRunNamesItsModelAndDoesNotRepeatTheHeader() {
    var run = new FakeScreen();
    try (var trace = new Trace(run, FakeScreen.viewer())) {
      RunContext task = new RunContext(trace, Person.NOBODY, new Cancellation()).child("");
      task.emit(started());
      List.of(started(), step(1), replied("", "Too **long**."), ended(true))
          .forEach(task.child("critic")::emit);
      task.emit(ended(true));
    }

    assertThat(run.text()).containsOnlyOnce("log.jsonl").contains("critic  2 steps · qwen3");
    assertThat(run.page().select("summary").first().text()).contains("Too long.");
  }

  @Test
  void aLongCommandIsRepeatedInFullOnlyIfTheModelWroteIt() {
    ToolCall echo = call("bash", "command", "echo " + "word ".repeat(20));

    assertThat(showing(step(1), replied("", "", echo)).text()).contains("command: echo");
    assertThat(showing(new Event.CallStarted(echo, null)).text()).doesNotContain("command:");
  }

  @Test
  void theToDoListIsShownOnceAndInItsOwnCard() {
    ToolCall write = call("todo_write", "todos", "[Pack]");
    FakeScreen calls =
        showing(
            new Event.CallStarted(write, null),
            new Event.CallStarted(LS, null),
            new Event.TodosShown(write, List.of(new Todo("Pack", Todo.Status.PENDING))),
            finished(write, ToolResult.ok("0 of 1 done", "[pending] Pack")),
            finished(LS, LISTED));

    assertThat(calls.text())
        .isEqualTo(
            """
            ▸ todo_write  ✓ 0 of 1 done  12 ms
              ☐ Pack
            ▸ bash  ls  ✓ exit 0  12 ms
              a.py""");
    assertThat(calls.page().text()).containsOnlyOnce("Pack");
  }

  @Test
  void aReplyThatHitTheTokenLimitSaysSo() {
    var said = new Message.Assistant("Once upon a", "", List.of(), null);
    var reply = new Reply(said, Usage.NONE, true, "qwen3", Reply.Origin.LIVE);

    assertThat(showing(step(1), new Event.Replied(reply, Duration.ZERO)).text())
        .contains("[cut short]");
  }

  @Test
  void whatTheModelSawHoldsOnlyWhatIsNew() {
    var old = new Message.User("An old task");
    var task = new Message.User("The new task", List.of(new Part.Text("A file")));
    var said = new Message.Assistant("", "", List.of(LS), null);
    List<Output> outputs =
        showing(step(1, old, task), step(2, old, task, said, new Message.Result(LS, LISTED)))
            .outputs();

    assertThat(FakeScreen.parse(outputs.get(0)).text())
        .contains("Be brief.", "bash", "1 message from earlier turns", "A file", "The new task")
        .doesNotContain("An old task");
    assertThat(FakeScreen.parse(outputs.get(1)).text())
        .contains("5 messages", "a.py")
        .doesNotContain("Be brief.", "The new task");
  }

  @Test
  void thinkingIsOpenWhileItStreamsAndFoldedAfter() {
    trace.accept(step(1), List.of());
    trace.accept(new Event.ThinkingDelta("Let me "), List.of());
    trace.accept(new Event.ThinkingDelta("see"), List.of());
    await().until(() -> screen.page().select("details[open]").text().contains("Let me see"));

    trace.accept(replied("Let me see", "Hi"), List.of());
    trace.close();
    assertThat(screen.page().select("details[open]")).isEmpty();
    assertThat(screen.page().text()).contains("Thinking · Let me see");
  }

  @Test
  void redrawsAreSpacedOutAndTheLastOneComesUnasked() {
    long start = System.nanoTime();
    trace.accept(step(1), List.of());
    IntStream.range(0, 20_000)
        .parallel()
        .forEach(n -> trace.accept(new Event.TextDelta("a"), List.of()));
    await().until(() -> screen.text().contains("a".repeat(20_000)));

    long tenths = Duration.ofNanos(System.nanoTime() - start).toMillis() / 100;
    assertThat((long) screen.updates()).isLessThanOrEqualTo(tenths);
  }

  @Test
  void aClosedDisplayIsNeverUpdated() {
    trace.accept(step(1), List.of());
    trace.accept(new Event.TextDelta("Half"), List.of());
    trace.close();
    trace.accept(step(2), List.of());

    await().during(Duration.ofMillis(250)).until(screen::isSettled);
    assertThat(screen.text()).contains("Half").doesNotContain("Step 2");
  }

  @Test
  void overlappingCallsKeepTheirOrderAndTheirNotices() {
    FakeScreen run =
        showing(
            step(1),
            new Event.Notice("Retrying."),
            replied("", "", LS, PWD),
            new Event.CallStarted(LS, null),
            new Event.CallStarted(PWD, null),
            finished(PWD, ToolResult.failed("exit 1", "no")),
            finished(LS, LISTED),
            new Event.Notice("It differs."));

    assertThat(run.text())
        .containsSubsequence("Retrying.", "ls  ✓", "It differs.", "pwd  ✕ exit 1");
    assertThat(run.page().select("details[open]").text()).contains("pwd").doesNotContain("a.py");
  }

  @Test
  void twinCallsEachGetTheirOwnResult() {
    FakeScreen run =
        showing(
            step(1),
            replied("", "", LS, LS),
            finished(LS, ToolResult.ok("first", "")),
            finished(LS, ToolResult.ok("second", "")));

    assertThat(run.text()).endsWith("▸ bash  ls  ✓ first  12 ms\n  ▸ bash  ls  ✓ second  12 ms");
  }

  @Test
  void aRunThatEndsInMidStepLeavesNothingRunning() {
    var broken = new ToolCall("2", "read_file", "{\"path\": ");
    FakeScreen run =
        showing(
            step(1), replied("", "", LS, broken), new Event.CallStarted(LS, null), ended(false));

    assertThat(run.text()).contains("ls  stopped", "{\"path\":  not run", "✕ Stopped");
    assertThat(run.isSettled()).isTrue();
  }

  @Test
  void aDirectCallShowsItsTailWhileItRunsAndThenItsResultAndFiles() {
    trace.accept(new Event.CallStarted(LS, null), List.of());
    IntStream.range(0, 5000)
        .forEach(n -> trace.accept(new Event.CallPrinted(LS, "n" + n + "\n"), List.of()));
    await().until(() -> screen.text().endsWith("n4999"));
    assertThat(screen.text()).contains("running").hasLineCount(13);

    trace.accept(finished(LS, LISTED), List.of());
    assertThat(screen.isSettled()).isTrue();
    assertThat(screen.page().select("details[open] pre").text()).isEqualTo("a.py");
    trace.accept(files(created("a.py", "")), List.of());
    assertThat(screen.text()).endsWith("\na.py [created]  0 lines");
  }

  @Test
  void aCellOfAnyLengthStaysUnderFiftyOutputsAndKeepsItsOrder() {
    var expected = new ArrayList<String>();
    for (int n = 1; n <= 1000; n++) {
      trace.accept(step(n), List.of());
      trace.show(Views.message("After " + n + "."));
      expected.addAll(List.of("Step " + n + "/", "After " + n + "."));
    }
    trace.close();

    assertThat(screen.outputs()).hasSizeLessThan(50);
    assertThat(
            screen
                .text()
                .lines()
                .filter(line -> !line.startsWith(" "))
                .map(line -> line.replace("/50", "/")))
        .containsExactlyElementsOf(expected);
    assertThat(screen.isSettled()).isTrue();
  }

  @Test
  void aKeyIsHiddenWhereverItAppears() {
    String key = "sk-0123456789";
    var secrets = new Secrets();
    secrets.add(key);
    ToolCall echo = call("bash", "command", "echo " + key);
    List<Event> events =
        List.of(
            step(1, new Message.User(key)),
            new Event.Notice(key),
            replied(key, key, echo),
            finished(echo, ToolResult.ok(key, key)),
            files(created("a.py", " ".repeat(495) + key), Events.edited("b.py", key, "x")));

    FakeScreen run = showing(secrets, events);
    assertThat(run.page().text() + run.text()).contains(Secrets.MASK).doesNotContain("sk-");
  }

  @Test
  void aStepAfterAQuickOneIsShownBeforeItsToolCanAskAQuestion() {
    for (Event event :
        List.of(
            started(),
            step(1),
            replied("", "", LS),
            step(2),
            replied("", "", PWD),
            new Event.CallStarted(PWD, null))) {
      trace.accept(event, List.of());
    }

    assertThat(screen.text()).contains("Step 2/50");
  }

  @Test
  void aStepAfterAQuickOneIsShownWhileItWaitsForTheModel() {
    for (Event event : List.of(started(), step(1), replied("", "", LS), step(2))) {
      trace.accept(event, List.of());
    }

    await().untilAsserted(() -> assertThat(screen.text()).contains("Step 2/50"));
  }
}
