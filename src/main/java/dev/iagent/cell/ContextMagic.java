package dev.iagent.cell;

import dev.iagent.cell.render.ContextBar;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.model.http.Endpoint;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Models;
import dev.iagent.session.NamedAgents;
import dev.iagent.session.NextRequest;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** {@code %context}. */
record ContextMagic(NamedAgents agents, Models models) implements Magic {
  private static final Flag RAW =
      new Flag("raw", "", "Shows the exact request, with the key masked.");
  private static final Flag COMPACT = new Flag("compact", "", "Summarises the conversation now.");
  private static final Flag AS = new Flag("as", "NAME", "Looks at a named agent's.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%context [--raw] [--compact] [--as NAME]",
        "Shows what the next request holds, by part, in estimated tokens.",
        Takes.NOTHING,
        List.of(RAW, COMPACT, AS),
        "%context --raw");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    AgentDefinition agent = call.value(AS).map(agents::named).orElse(AgentDefinition.MAIN);
    var next = new NextRequest(cell.runner(), agent, cell.runner().toolsOf(agent, cell.context()));
    if (call.has(COMPACT)) {
      next.compact(cell.context());
    }
    if (!call.has(RAW)) {
      OptionalInt limit =
          IntStream.of(models.contextLimit(agent).getAsInt()).filter(n -> n > 0).findFirst();
      cell.show(ContextBar.draw(next.parts(), limit, cell.trace().viewer()));
      return;
    }
    Optional<Endpoint> endpoint = models.endpoint(agent);
    if (endpoint.isEmpty()) {
      cell.say("No hosted model is set. This is what a Chat Completions server would be sent.");
    }
    cell.show(Views.verbatim(endpoint.orElseGet(Endpoint::example).describe(next.request())));
  }

  @Override
  public List<String> suggest(Typing typing) {
    return typing.follows(AS) ? agents.names() : List.of();
  }
}
