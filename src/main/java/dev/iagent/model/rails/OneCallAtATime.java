package dev.iagent.model.rails;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Optional;

/**
 * Has the server hold each reply to one of a few {@link Moves}. Left to itself, a small model tells
 * the user what to run, or makes up a result before it has one.
 */
public record OneCallAtATime(ReplySchema schema) implements Rail {
  public static final String IF_NO_SCHEMA =
      "guard_rails=strict needs a Chat Completions server that takes a JSON schema. Run %config guard_rails=on.";

  @Override
  public Reply reply(Step step) {
    Request request = step.request();
    if (request.tools().isEmpty()) {
      return step.ask();
    }
    var dialogue = new JsonDialogue(request);
    Moves moves = dialogue.moves();
    ReplySchema.repeated(request, moves)
        .ifPresent(
            tool ->
                step.say("The model repeated a call, so `{0}` is withheld for this step.", tool));
    Request sent = schema.held(request, dialogue);
    step.events().accept(new Event.RequestRewritten(sent));
    var json = new ArrivingJson(step.events(), moves);
    Reply reply = ask(new Step(sent, step.next(), json, step.cancellation()));
    Message.Assistant written = reply.message();
    ToolSpec move = moves.named(json.move()).orElse(null);
    if (move == null) {
      return reply; // The server has ignored the schema.
    }
    String thinking = (written.thinking() + "\n" + json.thought()).strip();
    if (move.name().equals(moves.answer())) {
      return reply.saying(new Message.Assistant(json.answer(), thinking, List.of(), null));
    }
    // A call that was cut short has no arguments to read, and is not run.
    Optional<JsonNode> whole = LooseJson.values(written.text()).stream().findFirst();
    JsonNode value = whole.map(object -> object.get(move.name())).orElseGet(Json::object);
    List<ToolCall> call = List.of(moves.call(move, value));
    return reply.saying(new Message.Assistant("", thinking, call, null));
  }

  private static Reply ask(Step step) {
    try {
      return step.ask();
    } catch (IagentException e) {
      boolean refusesSchema =
          e.problem().english().matches("(?s).*(response_format|json_schema).*");
      throw refusesSchema ? new IagentException(e.problem(), Text.of(IF_NO_SCHEMA)) : e;
    }
  }
}
