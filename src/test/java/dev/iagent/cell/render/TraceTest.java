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
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Usage;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TraceTest {
  private static final ToolCall LS = call("bash", "command", "ls");
  private static final ToolCall PWD = call("bash", "command", "pwd");
  private static final ToolResult LISTED = ToolResult.ok(Text.of("exit 0"), "a.py\n");

  private final FakeScreen screen = new FakeScreen();
  private final Trace trace = new Trace(screen, FakeScreen.viewer());
  private final Script script = new Script(trace);

  @Test
  void aRunReadsWellInATerminalAndHasADisplayForEachStep() {
    FakeScreen run =
        showing(
            started(),
            step(1, new Message.User("Make a.py")),
            replied("Look first.", "Looking.", LS),
            Events.running(LS),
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
              2 steps · 6,820 tokens in · 40 out · $0.021 cost · 6.2 s total\
             (model 6.2 s, tools 12 ms)""");
    assertThat(run.page().text())
        .contains("~/demo", "Look first.", "I made it.", "$0.021", "6.2 s");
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
            started("critic", new Event.Source("scripted", "", "a.jsonl"), Path.of("/w"), false),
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

    assertThat(showing(started("", new Event.Source("m", "", null), made, true)).text())
        .startsWith("m in a temporary folder\n");
    assertThat(showing(started("", new Event.Source("m", "", null), named, false)).text())
        .startsWith("m in " + named);
  }

  @Test
  void aNestedRunNamesItsModelAndDoesNotRepeatTheHeader() {
    FakeScreen run =
        showing(
            started(),
            new Event.RunStarted(Event.Purpose.TASK, Text.verbatim("critic")),
            started(),
            step(1),
            replied("", "Too **long**."),
            ended(true),
            ended(true));

    assertThat(run.text()).containsOnlyOnce("log.jsonl").contains("critic  1 step · qwen3");
    assertThat(run.page().select("summary").first().text()).contains("Too long.");
  }

  @Test
  void aLongCommandIsRepeatedInFullOnlyIfTheModelWroteIt() {
    ToolCall echo = call("bash", "command", "echo " + "word ".repeat(20));

    assertThat(showing(step(1), replied("", "", echo)).text()).contains("command: echo");
    assertThat(showing(Events.running(echo)).text()).doesNotContain("command:");
  }

  @Test
  void theToDoListIsShownOnceAndInItsOwnCard() {
    ToolCall write = call("todo_write", "todos", "[Pack]");
    FakeScreen calls =
        showing(
            Events.running(write),
            Events.running(LS),
            new Events.OfCall(
                write, new Event.TodosShown(List.of(new Todo("Pack", Todo.Status.PENDING)))),
            finished(write, ToolResult.ok(Text.of("0 of 1 done"), "[pending] Pack")),
            finished(LS, LISTED));

    assertThat(calls.text())
        .isEqualTo(
            """
            ▸ todo_write  ✓ 0 of 1 done  12 ms
              ☐ Pack
            ▸ bash  ls  ✓ exit 0  24 ms
              a.py""");
    assertThat(calls.page().text()).containsOnlyOnce("Pack");
  }

  @Test
  void aReplyThatHitTheTokenLimitSaysSo() {
    var said = new Message.Assistant("Once upon a", "", List.of(), null);
    var reply = new Reply(said, Usage.NONE, true, "qwen3", Reply.Origin.LIVE);

    assertThat(showing(step(1), new Event.Replied(reply)).text()).contains("[cut short]");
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
  void aRequestFromCodeShowsEachMessageThatTheCellHasNotShown() {
    var written =
        IntStream.range(0, 40)
            .mapToObj(n -> new Message.User("m" + n + ". " + "x".repeat(900) + " end" + n + "."))
            .toArray(Message[]::new);
    var longer =
        Stream.concat(Stream.of(written), Stream.of(new Message.User("And now?")))
            .toArray(Message[]::new);
    var bare = new Event.RunStarted(Event.Purpose.REQUEST, Text.verbatim("llm"));

    List<Output> outputs =
        showing(
                new Event.RunStarted(Event.Purpose.CODE, Text.NONE),
                bare,
                started(),
                step(1, written),
                replied("", "A"),
                ended(true),
                bare,
                started(),
                step(1, longer),
                replied("", "B"),
                ended(true))
            .outputs();

    assertThat(FakeScreen.parse(outputs.get(0)).text())
        .contains("m0.", "end0.", "end39.")
        .doesNotContain("cut …", "earlier turns");
    assertThat(FakeScreen.parse(outputs.get(1)).text())
        .contains("the first 40 messages of an earlier request", "And now?")
        .doesNotContain("m0.");
  }

  @Test
  void aRequestFromCodeStaysOpenIfItHoldsANotice() {
    var bare = new Event.RunStarted(Event.Purpose.REQUEST, Text.verbatim("llm"));

    List<Output> outputs =
        showing(
                new Event.RunStarted(Event.Purpose.CODE, Text.NONE),
                bare,
                started(),
                step(1),
                replied("", "A"),
                ended(true),
                bare,
                started(),
                step(1),
                new Event.Notice(Text.verbatim("The result differs.")),
                replied("", "B"),
                ended(true))
            .outputs();

    assertThat(FakeScreen.parse(outputs.get(0)).select("details[open]")).isEmpty();
    assertThat(FakeScreen.parse(outputs.get(1)).select("details[open]").text())
        .contains("The result differs.");
  }

  @Test
  void aReplyThatStopsInsideAKeyDoesNotShowItsStart() {
    var secrets = new Secrets();
    secrets.add("sk-0123456789");

    assertThat(showing(secrets, List.of(step(1), new Event.TextDelta("It is sk-01234567"))).text())
        .endsWith("It is");
  }

  @Test
  void thinkingIsOpenWhileItStreamsAndFoldedAfter() {
    script.play(step(1));
    script.play(new Event.ThinkingDelta("Let me "));
    script.play(new Event.ThinkingDelta("see"));
    await().until(() -> screen.page().select("details[open]").text().contains("Let me see"));

    script.play(replied("Let me see", "Hi"));
    trace.close();
    assertThat(screen.page().select("details[open]")).isEmpty();
    assertThat(screen.page().text()).contains("Thinking · Let me see");
  }

  @Test
  void redrawsAreSpacedOutAndTheLastOneComesUnasked() {
    long start = System.nanoTime();
    script.play(step(1));
    IntStream.range(0, 20_000).parallel().forEach(n -> script.play(new Event.TextDelta("a")));
    await().until(() -> screen.text().contains("a".repeat(20_000)));

    long tenths = Duration.ofNanos(System.nanoTime() - start).toMillis() / 100;
    assertThat((long) screen.updates()).isLessThanOrEqualTo(tenths);
  }

  @Test
  void aClosedDisplayIsNeverUpdated() {
    script.play(step(1));
    script.play(new Event.TextDelta("Half"));
    trace.close();
    script.play(step(2));

    await().during(Duration.ofMillis(250)).until(screen::isSettled);
    assertThat(screen.text()).contains("Half").doesNotContain("Step 2");
  }

  @Test
  void overlappingCallsKeepTheirOrderAndTheirNotices() {
    FakeScreen run =
        showing(
            step(1),
            new Event.Notice(Text.of("Retrying.")),
            replied("", "", LS, PWD),
            Events.running(LS),
            Events.running(PWD),
            finished(PWD, ToolResult.failed(Text.of("exit 1"), "no")),
            new Events.OfCall(LS, new Event.Notice(Text.of("It differs."))),
            finished(LS, LISTED));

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
            finished(LS, ToolResult.ok(Text.of("first"), "")),
            finished(LS, ToolResult.ok(Text.of("second"), "")));

    assertThat(run.text()).endsWith("▸ bash  ls  ✓ first  12 ms\n  ▸ bash  ls  ✓ second  12 ms");
  }

  @Test
  void aRunThatEndsInMidStepLeavesNothingRunning() {
    var broken = new ToolCall("2", "read_file", "{\"path\": ");
    FakeScreen run =
        showing(started(), step(1), replied("", "", LS, broken), Events.running(LS), ended(false));

    assertThat(run.text()).contains("ls  stopped", "{\"path\":  not run", "✕ Stopped");
    assertThat(run.isSettled()).isTrue();
  }

  @Test
  void aDirectCallShowsItsTailWhileItRunsAndThenItsResultAndFiles() {
    script.play(Events.running(LS));
    IntStream.range(0, 5000)
        .forEach(n -> script.play(new Events.OfCall(LS, new Event.CallPrinted("n" + n + "\n"))));
    await().until(() -> screen.text().endsWith("n4999"));
    assertThat(screen.text()).contains("running").hasLineCount(13);

    script.play(finished(LS, LISTED));
    assertThat(screen.isSettled()).isTrue();
    assertThat(screen.page().select("details[open] pre").text()).isEqualTo("a.py");
    script.play(files(created("a.py", "")));
    assertThat(screen.text()).endsWith("\na.py [created]  0 lines");
  }

  @Test
  void aCellOfAnyLengthStaysUnderFiftyOutputsAndKeepsItsOrder() {
    var expected = new ArrayList<String>();
    for (int n = 1; n <= 1000; n++) {
      script.play(step(n));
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
    List<?> events =
        List.of(
            step(1, new Message.User(key)),
            new Event.Notice(Text.verbatim(key)),
            replied(key, key, echo),
            finished(echo, ToolResult.ok(Text.verbatim(key), key)),
            files(created("a.py", " ".repeat(495) + key), Events.edited("b.py", key, "x")));

    FakeScreen run = showing(secrets, events);
    assertThat(run.page().text() + run.text()).contains(Secrets.MASK).doesNotContain("sk-");
  }

  @Test
  void aStepAfterAQuickOneIsShownBeforeItsToolCanAskAQuestion() {
    for (Object event :
        List.of(
            started(),
            step(1),
            replied("", "", LS),
            step(2),
            replied("", "", PWD),
            Events.running(PWD))) {
      script.play(event);
    }

    assertThat(screen.text()).contains("Step 2/50");
  }

  @Test
  void aStepAfterAQuickOneIsShownWhileItWaitsForTheModel() {
    for (Object event : List.of(started(), step(1), replied("", "", LS), step(2))) {
      script.play(event);
    }

    await().untilAsserted(() -> assertThat(screen.text()).contains("Step 2/50"));
  }
}
