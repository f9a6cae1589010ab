package dev.iagent.session.tracing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import java.util.List;

/**
 * Messages and tools in the JSON of OpenTelemetry's conventions for generative AI, with no key in
 * them, and within a limit.
 */
record GenAiMessages(Secrets secrets) {
  /** In characters: for one text, for a request's earlier messages, and for its tools. */
  static final int LIMIT = 32_000;

  /** Masked first, since half a key would not be known. */
  String text(String whole) {
    return Texts.cutMiddle(secrets.mask(whole), LIMIT);
  }

  /**
   * The last reply and all that follows it, after as many earlier messages as fit. Each request
   * repeats its conversation, so a run would otherwise grow with the square of its steps.
   */
  ArrayNode input(Request request) {
    List<Message> all = request.messages();
    int lastReply = all.size() - request.sinceLastReply().size() - 1;
    ArrayNode kept = Json.array();
    int room = LIMIT;
    for (int i = all.size() - 1; i >= 0; i--) {
      ObjectNode message = message(all.get(i));
      room -= i < lastReply ? message.toString().length() : 0;
      if (room < 0) {
        break;
      }
      kept.insert(0, message);
    }
    return kept;
  }

  ArrayNode input(Message.User task) {
    return Json.array().add(message(task));
  }

  ArrayNode output(Message.Assistant said, String finishReason) {
    return Json.array().add(message(said).put("finish_reason", finishReason));
  }

  ArrayNode instructions(String system) {
    return addText(Json.array(), "text", system);
  }

  /** Only their names, if their descriptions and schemas do not fit. */
  ArrayNode tools(List<ToolSpec> tools) {
    ArrayNode all = Json.array();
    for (ToolSpec tool : tools) {
      all.addObject()
          .put("type", "function")
          .put("name", text(tool.name()))
          .put("description", text(tool.description()))
          .set("parameters", object(tool.schema().toString()));
    }
    if (all.toString().length() > LIMIT) {
      all.forEach(tool -> ((ObjectNode) tool).retain("type", "name"));
    }
    return all;
  }

  private ObjectNode message(Message message) {
    ObjectNode json = Json.object();
    ArrayNode parts = Json.array();
    if (message instanceof Message.User user) {
      json.put("role", "user");
      user.attachments().forEach(part -> addPart(parts, part));
      addText(parts, "text", user.prompt());
    } else if (message instanceof Message.Assistant said) {
      json.put("role", "assistant");
      addText(parts, "reasoning", said.thinking());
      addText(parts, "text", said.text());
      for (ToolCall call : said.calls()) {
        addCall(parts, "tool_call", call)
            .put("name", text(call.name()))
            .set("arguments", object(call.arguments()));
      }
    } else if (message instanceof Message.Result told) {
      json.put("role", "tool");
      addCall(parts, "tool_call_response", told.call()).put("response", text(told.result().text()));
      told.result().images().forEach(image -> addPart(parts, image));
    }
    return json.set("parts", parts);
  }

  private ObjectNode addCall(ArrayNode parts, String type, ToolCall call) {
    return parts.addObject().put("type", type).put("id", text(call.id()));
  }

  private void addPart(ArrayNode parts, Part part) {
    addText(parts, "text", part instanceof Part.Text words ? words.text() : "[a picture]");
  }

  private ArrayNode addText(ArrayNode parts, String type, String content) {
    return content.isEmpty()
        ? parts
        : parts.add(Json.object().put("type", type).put("content", text(content)));
  }

  /** JSON that is broken, or has been cut, stays text. */
  private JsonNode object(String json) {
    String safe = text(json);
    return Json.parseObject(safe).orElse(TextNode.valueOf(safe));
  }
}
