package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import java.util.Iterator;
import java.util.List;

/** Writes a request in one protocol, adding its conversation to a list, a turn at a time. */
interface RequestWriter {
  /** Returns all the fields but the conversation. It is called once, before any turn is added. */
  ObjectNode begin(Request request);

  /** All that reaches the model between two of its turns: results first, then what a user said. */
  void addInput(List<Message.Result> results, List<Part> parts);

  /** A turn of the model's. {@code raw} is a missing node unless it came from this very source. */
  void addOutput(String text, List<ToolCall> calls, JsonNode raw);

  /** The reader of the answer to the request as it now stands. */
  ReplyDraft.Reader reader(ReplyDraft draft);

  /** Declares a tool. The protocols differ in the name of its schema's field. */
  static void declare(ToolSpec tool, String schemaField, ObjectNode into) {
    into.put("name", tool.name()).put("description", tool.description());
    into.set(schemaField, tool.schema());
  }

  /** For protocols that have no field to mark a failure. */
  static String marked(ToolResult result) {
    return (result.ok() || result.text().startsWith("Error") ? "" : "Error: ") + result.text();
  }

  /** Copies the items of a raw turn, with each of its calls as that is to be sent now. */
  static void resend(JsonNode items, String callType, Iterator<ObjectNode> calls, ArrayNode into) {
    for (JsonNode item : items) {
      if (!item.path("type").asText().equals(callType)) {
        into.add(item);
      } else if (calls.hasNext()) {
        into.add(item.<ObjectNode>deepCopy().<ObjectNode>setAll(calls.next()));
      }
    }
  }
}
