package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A run's steps in the form in which they are compared, with those that a fork has taken over. */
final class RunSteps {
  /** Who a line is from. */
  enum Role {
    SYSTEM,
    USER,
    YOUR_HINT,
    ASSISTANT,
    CALL,
    RESULT,
    FAILURE,
    YOUR_RESULT
  }

  /** Two lines are the same if their roles and their {@code meaning}s are. */
  record Line(Role role, String text, Object meaning) {
    boolean isSameAs(Line other) {
      return role == other.role && meaning.equals(other.meaning);
    }
  }

  /** {@code whose} names the request or the member, in a run that is not one agent's task. */
  record Step(Text whose, List<Line> lines) {
    boolean isSameAs(Step other) {
      return lines.size() == other.lines.size()
          && IntStream.range(0, lines.size())
              .allMatch(at -> lines.get(at).isSameAs(other.lines.get(at)));
    }
  }

  private final NavigableMap<Integer, Step> steps = new TreeMap<>();
  private final ShownRun run;
  private final List<Event.Change> changes;
  private final UnaryOperator<String> clean;
  private final Viewer viewer;
  private String system = "";

  private RunSteps(ShownRun run, Viewer viewer) {
    this.run = run;
    this.changes = run.fork().map(Event.Forked::changes).orElse(List.of());
    this.clean = run.cleaning(viewer);
    this.viewer = viewer;
  }

  /** By their numbers. Those of a team, or of code, are numbered one after the other. */
  static NavigableMap<Integer, Step> of(ShownRun run, Viewer viewer) {
    var all = new RunSteps(run, viewer);
    all.add(Stream.concat(run.earlier().stream(), inOrder(run.main())).toList());
    return all.steps;
  }

  private static Stream<Span> inOrder(Span parent) {
    return ShownRun.batches(parent).stream().flatMap(List::stream);
  }

  private void add(List<Span> spans) {
    for (int at = 0; at < spans.size(); at++) {
      Span span = spans.get(at);
      if (span.input() instanceof Event.RequestStarted start) {
        int next = at + 1;
        while (next < spans.size() && !(spans.get(next).input() instanceof Event.RequestStarted)) {
          next++;
        }
        int number = steps.isEmpty() ? start.step() : steps.lastKey() + 1;
        steps.put(number, step(number, span, spans.subList(at + 1, next)));
      } else if (!(span.input() instanceof Event.CallStarted call && call.place() > 0)) {
        add(inOrder(span).toList());
      }
    }
  }

  private Step step(int number, Span request, List<Span> after) {
    Span owner = request.parent().orElseThrow();
    boolean isBare = owner.isFor(Event.Purpose.REQUEST);
    Request sent = request.request();
    List<Line> lines = new ArrayList<>();
    if (isBare && !sent.system().equals(system)) {
      system = sent.system();
      lines.add(line(Role.SYSTEM, system));
    }
    for (Message message : sent.sinceLastReply()) {
      if (message instanceof Message.User user) {
        // What goes along with a task has the date and a list of files, which always differ.
        String text =
            isBare || user.isAside()
                ? RequestView.lastText(sent.withMessages(List.of(user))).strip()
                : user.prompt();
        boolean isHint =
            changes.stream()
                .anyMatch(
                    change ->
                        change.step() == number
                            && change.place() == 0
                            && change.text().strip().equals(text));
        lines.add(line(isHint ? Role.YOUR_HINT : Role.USER, text));
      } else if (isBare && message instanceof Message.Result done) {
        lines.add(line(done.result()));
      }
    }
    if (request.output().orElse(null) instanceof Event.Failed failed) {
      lines.add(line(Role.FAILURE, viewer.say(failed.why())));
    }
    request.reply().ifPresent(reply -> lines.addAll(reply(number, reply.message(), after)));
    Text title = owner.input() instanceof Event.RunStarted start ? start.title() : Text.NONE;
    return new Step(
        isBare ? ShownRun.number(request) : run.main().equals(owner) ? Text.NONE : title, lines);
  }

  private List<Line> reply(int step, Message.Assistant said, List<Span> after) {
    List<Line> lines = new ArrayList<>();
    if (!said.text().isBlank()) {
      lines.add(line(Role.ASSISTANT, said.text()));
    }
    for (int place = 1; place <= said.calls().size(); place++) {
      lines.add(call(said.calls().get(place - 1)));
      result(step, place, after).ifPresent(lines::add);
    }
    return lines;
  }

  private Line call(ToolCall call) {
    Map<String, String> values = ArgumentsView.values(clean.apply(call.arguments()));
    String name = clean.apply(call.name());
    String arguments =
        values.entrySet().stream()
            .map(
                each ->
                    values.size() == 1
                        ? " " + each.getValue()
                        : "\n" + each.getKey() + ": " + each.getValue())
            .collect(Collectors.joining());
    return new Line(Role.CALL, name + arguments, List.of(name, values));
  }

  private Optional<Line> result(int step, int place, List<Span> after) {
    return changes.stream()
        .filter(change -> change.step() == step && change.place() == place)
        .reduce((earlier, later) -> later)
        .map(change -> line(Role.YOUR_RESULT, change.text()))
        .or(
            () ->
                after.stream()
                    .filter(
                        span ->
                            span.input() instanceof Event.CallStarted call && call.place() == place)
                    .flatMap(
                        span ->
                            span.output().orElse(null) instanceof Event.CallFinished done
                                ? Stream.of(line(done.result()))
                                : Stream.empty())
                    .findFirst());
  }

  private Line line(ToolResult result) {
    return line(result.ok() ? Role.RESULT : Role.FAILURE, Ansi.strip(result.text()));
  }

  private Line line(Role role, String text) {
    String cleaned = clean.apply(text);
    return new Line(role, cleaned, cleaned);
  }
}
