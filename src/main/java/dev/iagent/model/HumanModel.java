package dev.iagent.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Usage;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.CellParser.Command;
import dev.iagent.grammar.ToolCallSyntax;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.schema.Coercion;
import java.util.List;
import java.util.function.Consumer;

/** A person as the model: they see the request, and type the reply or a call. */
public record HumanModel(Person person) implements Model {
  private static final Text PROMPT =
      Text.of("You are the model. Answer, or call with %tool NAME k=v: ");

  /** Refuses at once if there is nobody to ask. */
  public HumanModel {
    if (!person.isPresent()) {
      throw new IagentException(
          "The model is human, and with allow_stdin off nobody can reply.",
          "Run the cell in JupyterLab, or replay a recording of it.");
    }
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    events.accept(new Event.ReplyWanted());
    while (true) {
      try {
        Message.Assistant message = read(person.ask(PROMPT, Person.Echo.SHOWN).strip(), request);
        return new Reply(message, Usage.NONE, false, Reply.HUMAN, Reply.Origin.LIVE);
      } catch (IagentException slip) {
        cancellation.throwIfCancelled();
        events.accept(new Event.Notice(slip.text()));
      }
    }
  }

  private static Message.Assistant read(String typed, Request request) {
    if (typed.isEmpty()) {
      throw new IagentException(
          "That was empty.", "Type a reply, or interrupt the kernel to stop.");
    }
    if (!CellParser.isCommand(typed)) {
      return new Message.Assistant(typed, "", List.of(), null);
    }
    Command command = CellParser.parse(typed, List.of("tool")).get(0);
    List<String> names = request.tools().stream().map(ToolSpec::name).toList();
    String name = ToolCallSyntax.toolIn(command.line());
    if (!names.contains(name)) {
      throw new IagentException(
          Text.of("There is no tool named '{0}'.", name),
          Spelling.suggest(name, names, Text.of("Choose one of those listed above.")));
    }
    ToolSpec tool = request.tools().get(names.indexOf(name));
    String arguments = ToolCallSyntax.parse(command.line(), command.body(), tool).arguments();
    // Typed values are text, and code may take them as they come.
    arguments =
        Json.parseObject(arguments)
            .flatMap(given -> new Coercion(tool.schema()).fit(given, tool.schema()))
            .map(JsonNode::toString)
            .orElse(arguments);
    var call = new ToolCall("human_" + request.messages().size(), name, arguments);
    return new Message.Assistant("", "", List.of(call), null);
  }
}
