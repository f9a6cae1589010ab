package dev.iagent.session;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Event;
import dev.iagent.agent.Member;
import dev.iagent.agent.Message;
import dev.iagent.agent.Person;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ScriptedModel;
import dev.iagent.agent.Span;
import dev.iagent.agent.Team;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Totals;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.Replay;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskRunnerTest {
  private final ScriptedModel model = new ScriptedModel();
  private final List<Span.Entry> events = new CopyOnWriteArrayList<>();
  private final RunContext cell = new RunContext(events::add, Person.NOBODY, new Cancellation());
  private Session session;
  @TempDir Path folder;
  @TempDir Path home;

  @BeforeEach
  void open() throws IOException {
    session = new Session(folder, model.serve(home));
    session.agents().define(new AgentDefinition("ann", "", null, ToolChoice.USUAL));
    session.agents().define(new AgentDefinition("bob", "", null, ToolChoice.USUAL));
  }

  @AfterEach
  void close() {
    session.close();
    model.close();
  }

  private TaskRunner runner() {
    return session.runner(session.begin(null));
  }

  private RunReport run(String prompt, String tools) {
    return runner()
        .run(Task.of(AgentDefinition.MAIN.withTools(ToolChoice.parse(tools)), prompt, 5), cell);
  }

  private List<Span> runsThatEnded() {
    return events.stream()
        .filter(
            each -> each.event() instanceof Event.Ended && each.span().isFor(Event.Purpose.TASK))
        .map(Span.Entry::span)
        .toList();
  }

  @Test
  void aReportCoversTheRunsInsideItsOwn() {
    model.will(
        calls("ann", "{'task': 'Add'}"),
        calls("calculator", "{'expression': '1+1'}"),
        says("2"),
        says("Two."));
    RunReport report = run("Ask ann", "ann");

    assertThat(List.of(report.answer(), report.totals().steps())).containsExactly("Two.", 4);
    assertThat(report.calls()).extracting(ToolCall::name).containsExactly("ann", "calculator");
    assertThat(runsThatEnded())
        .extracting(Span::runs)
        .containsExactly(
            List.of(runsThatEnded().get(1), runsThatEnded().get(0)),
            cell.span().children().toList());
    assertThat(events).extracting(Span.Entry::time).isSorted();
  }

  @Test
  void aFailureIsReportedAndLeavesNoTurn() {
    assertThat(run("Go", "nothing").failure()).hasMessageContaining("no tool named nothing");
    assertThat(events)
        .extracting(Span.Entry::event)
        .containsExactly(
            new Event.RunStarted(Event.Purpose.TASK, Text.NONE),
            new Event.Failed(Text.of("There is no tool named nothing.")));
    model.otherwise(texts -> null);
    assertThat(run("Go", "none").failure()).isNotNull();
    assertThat(runsThatEnded()).hasSize(2);
    assertThat(session.history().turns()).isEmpty();
  }

  @Test
  void aTeamPassesItsAnswerOn() {
    model.will(says("Draft."), says("Final."));
    var team =
        new Team(Team.Mode.SEQUENTIAL, List.of(new Member("ann", ""), new Member("bob", "")));
    assertThat(runner().run(team, Task.of(AgentDefinition.MAIN, "Write", 5), cell).answer())
        .isEqualTo("Final.");
    assertThat(model.sent().get(1).get(0)).contains("Draft.", "Write");
    assertThat(runsThatEnded())
        .extracting(run -> ((Event.RunStarted) run.input()).title().english())
        .containsExactly("ann", "bob", "");
  }

  @Test
  void aTaskAndABareRequestAreCountedRecordedAndReplayed() throws IOException {
    Path file = folder.resolve("r.jsonl");
    var request = new Request("Be brief.", List.of(new Message.User("Hi")), List.of());
    var identity = new TaskIdentity("", "", "", List.of(), "Hi", null, folder);
    Supplier<List<String>> both =
        () ->
            List.of(
                run("Go", "none").answer(),
                runner()
                    .models()
                    .ask(AgentDefinition.MAIN, identity, request, Text.NONE, cell)
                    .message()
                    .text());
    model.will(says("Gone."), says("Hello."));
    session.recordings().recordWith(new NewRecording("r", file, session.secrets()));
    assertThat(both.get()).containsExactly("Gone.", "Hello.");

    session.recordings().recordWith(null);
    session.recordings().play(new Replay("r", Files.readString(file), Replay.Mode.STRICT));
    session.history().reset();
    assertThat(both.get()).containsExactly("Gone.", "Hello.");
    assertThat(model.sent()).containsExactly(List.of("Go"), List.of("Hi"));
    assertThat(session.ledger().totals().values()).extracting(Totals::steps).containsExactly(2, 2);
    assertThat(run("Other", "none").failure()).hasMessageContaining("the prompt differs");
  }
}
