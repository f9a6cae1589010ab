package dev.iagent.model.rails;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.workspace.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Has the server hold each reply to one thought and one call, with a tool for answering. Left to
 * itself, a small model tells the user what to run, or makes up a result before it has one.
 */
public record OneCallAtATime(Model model, Workspace workspace) implements Model {
  public static final String IF_NO_SCHEMA =
      "guard_rails=strict needs a Chat Completions server that takes a JSON schema. Run %config guard_rails=on.";

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    if (request.tools().isEmpty()) {
      return model.reply(request, events, cancellation);
    }
    var dialogue = new JsonDialogue(request);
    new HeldTools(request)
        .repeated()
        .map(tool -> "The model repeated a call, so `" + tool + "` is withheld for this step.")
        .ifPresent(words -> events.accept(new Event.Intervened(words)));
    Request sent = dialogue.request(workspace);
    events.accept(new Event.RequestRewritten(sent));
    var json = new ArrivingJson(events, dialogue.finishName());
    Reply reply = ask(sent, json, cancellation);
    Message.Assistant written = reply.message();
    if (json.tool().isEmpty()) {
      return reply; // The server has ignored the schema.
    }
    String thinking = (written.thinking() + "\n" + json.thought()).strip();
    if (json.tool().equals(dialogue.finishName())) {
      return reply.saying(new Message.Assistant(json.answer(), thinking, List.of(), null));
    }
    // A call that was cut short has no arguments to read, and is not run.
    Optional<JsonNode> whole = LooseJson.values(written.text()).stream().findFirst();
    String arguments = whole.map(object -> object.path("arguments").toString()).orElse("{}");
    List<ToolCall> call = List.of(Steps.newCall(json.tool(), arguments));
    return reply.saying(new Message.Assistant("", thinking, call, null));
  }

  private Reply ask(Request request, Consumer<Event> events, Cancellation cancellation) {
    try {
      return model.reply(request, events, cancellation);
    } catch (IagentException e) {
      if (e.problem().contains("response_format") || e.problem().contains("json_schema")) {
        throw new IagentException(e.problem(), IF_NO_SCHEMA);
      }
      throw e;
    }
  }
}
