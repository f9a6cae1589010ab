package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Span;
import dev.iagent.agent.SpanTreeBuilder;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/** Reads a recording as a tree of spans, so that it can be drawn without being played. */
public final class RecordedRuns {
  private static final RecordedForm FORM = new RecordedForm(Path.of("[workspace]"));

  private final SpanTreeBuilder tree = new SpanTreeBuilder();
  private int requests;

  private RecordedRuns() {}

  public static Span of(Replay replay) {
    var runs = new RecordedRuns();
    List<RecordedTurn> turns = replay.recording.turns();
    // A recording does not say where, among a task's steps, the requests of its calls came.
    boolean isInOrder = turns.stream().allMatch(turn -> turn.key().isOfCode());
    turns.stream()
        .sorted(Comparator.comparingInt(RecordedTurn::began))
        .forEach(turn -> runs.add(turn, replay.name(), isInOrder));
    return runs.tree.root();
  }

  private void add(RecordedTurn turn, String file, boolean isNumbered) {
    TaskIdentity.Key key = turn.key();
    RecordedReply first = turn.steps().get(0);
    tree.begin(
        key.isOfCode() ? Event.Purpose.REQUEST : Event.Purpose.TASK,
        key.isOfCode() ? "" : key.agent(),
        new Event.Source(first.model(), "", file),
        FORM.local(key.instructions()));
    key.past()
        .forEach(
            line ->
                tree.tell(
                    line.has("prompt")
                        ? prompt(line.path("prompt").asText())
                        : FORM.message(line, "")));
    first.resultsBefore().forEach(seen -> tree.tell(result(new ToolCall("", "", ""), seen)));
    if (!key.prompt().isEmpty() || key.past().isEmpty()) {
      tree.tell(prompt(key.prompt()));
    }
    turn.steps().forEach(step -> add(step, isNumbered));
    tree.end();
  }

  private void add(RecordedReply step, boolean isNumbered) {
    JsonNode line = step.line();
    Message.Assistant said = FORM.message(line, "");
    Event end =
        line.has("error")
            ? new Event.Failed(Text.verbatim(FORM.local(line.path("error").asText())))
            : new Event.Replied(
                new Reply(
                    said,
                    RecordedForm.usage(line.path("usage")),
                    line.path("cut_short").asBoolean(),
                    step.model(),
                    Reply.Origin.REPLAYED));
    tree.ask(isNumbered ? List.of(new Event.Numbered(++requests), end) : List.of(end));
    for (int place = 1; place <= said.calls().size(); place++) {
      String seen = step.results().get(place);
      if (seen != null) {
        tree.tell(result(said.calls().get(place - 1), seen));
      }
    }
  }

  private static Message prompt(String recorded) {
    return new Message.User(FORM.local(recorded));
  }

  private static Message result(ToolCall call, String recorded) {
    return new Message.Result(call, ToolResult.ok(Text.of("recorded"), FORM.local(recorded)));
  }
}
