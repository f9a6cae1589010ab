package dev.iagent.model.rails;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.model.api.Parts;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A request rewritten so that each reply is one JSON object, with one call. A message is always
 * rewritten in the same way, so that the server's cache of the earlier steps holds.
 */
final class JsonDialogue {
  private static final int RESTATED_CHARACTERS = 600;
  private static final String FORMAT =
      """
      Each of your replies is one JSON object: {"thought": "…", "tool": "…", "arguments": {…}}. \
      The thought says in a line what is needed next, and which tool does that. You see the tool's result \
      before your next reply.

      Tools:
      """;

  private final Request original;
  private final ToolSpec finish;

  JsonDialogue(Request original) {
    this.original = original;
    String name = "final_answer";
    while (Steps.offers(original, name)) {
      name += "_";
    }
    this.finish =
        ToolSpec.named(name, "Reply to the user, once nothing is left to do.")
            .required("answer", "")
            .build();
  }

  /** The tool with which the model answers. */
  String finishName() {
    return finish.name();
  }

  Request request(Workspace workspace) {
    var held = new HeldTools(original);
    List<ToolSpec> told =
        Stream.concat(original.tools().stream(), Stream.of(finish))
            .filter(tool -> !held.isHidden(tool.name()))
            .toList();
    List<ToolSpec> allowed = told.stream().filter(tool -> !held.isWithheld(tool.name())).toList();
    String list = told.stream().map(JsonDialogue::describe).collect(joining("\n"));
    return new Request(
        FORMAT + list + "\n\n" + original.system(), // What changes least comes first.
        messages(),
        List.of(),
        new ReplySchema(original, workspace).of(allowed));
  }

  private List<Message> messages() {
    List<Message> sent = new ArrayList<>();
    String task = "";
    String thought = "";
    for (Message message : original.messages()) {
      if (message instanceof Message.User user) {
        task = user.isAside() ? task : user.prompt();
        sent.add(user);
      } else if (message instanceof Message.Assistant reply && reply.calls().isEmpty()) {
        String answer = Json.object().put("answer", reply.text()).toString();
        sent.add(reply(lastLine(reply.thinking()), new ToolCall("", finish.name(), answer)));
      } else if (message instanceof Message.Assistant reply) {
        thought = lastLine(reply.thinking());
      } else if (message instanceof Message.Result result) {
        sent.add(reply(thought, result.call()));
        sent.add(result(result, task));
      }
    }
    return sent;
  }

  private static Message reply(String thought, ToolCall call) {
    JsonNode arguments = Json.parseObject(call.arguments()).orElseGet(Json::object);
    String text =
        "{\"thought\": %s, \"tool\": %s, \"arguments\": %s}"
            .formatted(
                TextNode.valueOf(thought.isEmpty() ? firstThought(call) : thought),
                TextNode.valueOf(call.name()),
                arguments
                    .propertyStream()
                    .map(field -> TextNode.valueOf(field.getKey()) + ": " + field.getValue())
                    .collect(joining(", ", "{", "}")));
    return new Message.Assistant(text, "", List.of(), null);
  }

  // For a call that this model did not write. An empty thought would be copied.
  private static String firstThought(ToolCall call) {
    return call.name().equals("read_file")
        ? "I need to see the text of " + Steps.path(call) + ", so I use read_file."
        : "I need more facts, so I use " + call.name() + ".";
  }

  private Message result(Message.Result done, String task) {
    String text =
        """
        %s of %s:
        %s

        The task: %s
        If a part of it is not done yet, do that next. When all is done, call %s.\
        """
            .formatted(
                done.result().ok() ? "Result" : "Failure",
                done.call().name(),
                done.result().text().stripTrailing(),
                Texts.cutMiddle(task, RESTATED_CHARACTERS),
                finish.name());
    return new Message.User("", Parts.of(text, done.result().images()));
  }

  private static String describe(ToolSpec tool) {
    String parameters =
        tool.schema()
            .path("properties")
            .propertyStream()
            .filter(field -> !field.getValue().path("description").asText().isEmpty())
            .map(JsonDialogue::describe)
            .collect(joining());
    return "- " + tool.signature() + ": " + tool.description() + parameters;
  }

  private static String describe(Map.Entry<String, JsonNode> parameter) {
    return "\n  " + parameter.getKey() + ": " + parameter.getValue().path("description").asText();
  }

  // Another model's thinking, or this one's with thinking on, may run to pages.
  private static String lastLine(String thinking) {
    String text = thinking.strip();
    return Texts.cutEnd(text.substring(text.lastIndexOf('\n') + 1), RESTATED_CHARACTERS);
  }
}
