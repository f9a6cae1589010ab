package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Usage;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Turns messages into the form that a recording holds, and back. That form has no ids, and a
 * placeholder for the workspace's path, so it is the same on every machine.
 */
record RecordedForm(Path workspace) {
  private static final String PLACEHOLDER = "<iagent:workspace>";
  private static final int RESULT_CHARACTERS = 400;
  // A recalled note's id and date differ from reader to reader.
  private static final Pattern NOTE_STAMP =
      Pattern.compile("(?m) \\(id \\d+, \\d{4}-\\d\\d-\\d\\d\\)$");

  String text(String text) {
    return Texts.relocate(text, workspace, PLACEHOLDER);
  }

  String result(ToolResult result) {
    return Texts.cutMiddle(wholeResult(result), RESULT_CHARACTERS);
  }

  /** The results that end a request. A task's own are recorded as its calls finish. */
  static List<Message.Result> lastResults(Request request) {
    List<Message> messages = request.messages();
    int start = messages.size();
    while (start > 0 && messages.get(start - 1) instanceof Message.Result) {
      start--;
    }
    return messages.stream().skip(start).map(Message.Result.class::cast).toList();
  }

  String wholeResult(ToolResult result) {
    return NOTE_STAMP.matcher(text(result.text())).replaceAll("");
  }

  /** What a reply is found by: the earlier prompts and replies, and nothing that tools said. */
  List<JsonNode> script(List<Message> messages) {
    List<JsonNode> script = new ArrayList<>();
    for (Message message : messages) {
      if (message instanceof Message.User user && !user.isAside()) {
        script.add(promptLine(text(user.prompt())));
      } else if (message instanceof Message.Assistant reply) {
        script.add(replyLine(reply));
      }
    }
    return script;
  }

  static JsonNode promptLine(String prompt) {
    return Json.object().put("prompt", prompt);
  }

  static ObjectNode replyLine(String text, JsonNode calls) {
    return Json.object().put("text", text).set("calls", calls.isArray() ? calls : Json.array());
  }

  ObjectNode replyLine(Message.Assistant reply) {
    ArrayNode calls = Json.array();
    for (ToolCall call : reply.calls()) {
      // Arguments that are not JSON are kept as text, to be as wrong again on replay.
      JsonNode arguments =
          Json.parseObject(call.arguments()).orElseGet(() -> TextNode.valueOf(call.arguments()));
      calls
          .addObject()
          .put("name", call.name())
          .set("arguments", Json.mapText(arguments, this::text));
    }
    return replyLine(text(reply.text()), calls);
  }

  /** The message of a recorded reply; its calls get ids that start with {@code idPrefix}. */
  Message.Assistant message(JsonNode reply, String idPrefix) {
    List<ToolCall> calls = new ArrayList<>();
    for (JsonNode call : reply.path("calls")) {
      JsonNode arguments = Json.mapText(call.path("arguments"), this::local);
      calls.add(
          new ToolCall(
              reply.path("call_ids").path(calls.size()).asText(idPrefix + (calls.size() + 1)),
              call.path("name").asText(),
              arguments.isObject() ? arguments.toString() : arguments.asText()));
    }
    return new Message.Assistant(
        local(reply.path("text").asText()), local(reply.path("thinking").asText()), calls, null);
  }

  String local(String text) {
    return text.replace(PLACEHOLDER, workspace.toString());
  }

  static ObjectNode usage(Usage usage) {
    ObjectNode json = Json.object().put("input", usage.input()).put("output", usage.output());
    if (usage.cachedInput() > 0) {
      json.put("cached", usage.cachedInput());
    }
    return usage.dollars() == null ? json : json.put("dollars", usage.dollars());
  }

  static Usage usage(JsonNode json) {
    return new Usage(
        json.path("input").asLong(),
        json.path("cached").asLong(),
        json.path("output").asLong(),
        json.path("dollars").isNumber() ? json.path("dollars").asDouble() : null);
  }
}
