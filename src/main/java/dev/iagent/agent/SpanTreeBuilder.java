package dev.iagent.agent;

import dev.iagent.util.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Makes a tree of spans from a file that has kept messages, but no spans and no times. */
public final class SpanTreeBuilder {
  private final Span root = new Span();
  private final List<Message> messages = new ArrayList<>();
  private Span run = root;
  private String system = "";
  private List<ToolCall> calls = List.of();
  private int step;

  /** Starts a run, which the calls of the other methods are about until the next one starts. */
  public void begin(Event.Purpose purpose, String agent, Event.Source source, String instructions) {
    run = add(root, new Event.RunStarted(purpose, Text.NONE));
    add(run, new Event.Header(agent, source, null));
    messages.clear();
    system = instructions;
    step = 0;
  }

  /** Adds a message that the next request has. A result for the last reply is also a call. */
  public void tell(Message message) {
    messages.add(message);
    if (step > 0 && message instanceof Message.Result done) {
      Span call =
          add(run, new Event.CallStarted(done.call(), null, calls.indexOf(done.call()) + 1));
      add(call, new Event.CallFinished(done.result()));
    }
  }

  /** Adds a request, with its notes and then its end. */
  public void ask(List<Event> events) {
    Span request =
        add(run, new Event.RequestStarted(++step, 0, 0, new Request(system, messages, List.of())));
    events.forEach(event -> add(request, event));
    request
        .reply()
        .map(Reply::message)
        .ifPresent(
            said -> {
              messages.add(said);
              calls = said.calls();
            });
  }

  /** Ends the run as its last request says. */
  public void end() {
    Optional<Span> last = run.children().reduce((earlier, later) -> later);
    Optional<Event> answer =
        last.flatMap(Span::reply)
            .map(Reply::message)
            .filter(said -> said.calls().isEmpty() || run.isFor(Event.Purpose.REQUEST))
            .map(said -> new Event.RunEnded(said.text()));
    add(
        run,
        answer
            .or(() -> last.flatMap(Span::output).filter(Event.Failed.class::isInstance))
            .orElse(new Event.Failed(Text.NONE)));
  }

  public Span root() {
    return root;
  }

  private static Span add(Span span, Event event) {
    return span.add(event, Instant.EPOCH).span();
  }
}
