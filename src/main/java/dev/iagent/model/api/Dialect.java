package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Reply;
import dev.iagent.util.Json;

/** One provider's API, for one request: how that is read, and how its answer is written. */
abstract class Dialect {
  /** The name of the model that the client asks for. */
  String model = "";

  boolean streams;

  /** What the ids in the answer are made from. It is the same at every run. */
  String id = "";

  /** The body with its fields at the top, under names like those of the other dialects. */
  JsonNode plain(JsonNode body) {
    model = body.path("model").asText("");
    streams = body.path("stream").asBoolean();
    return body;
  }

  /** Reads each field that it knows. */
  abstract void read(RequestDraft request);

  abstract JsonNode whole(Reply reply);

  /** The server-sent events for more of the reply's text, or of its thinking. */
  abstract String piece(String text, boolean isThinking);

  /** Those that end the stream, once all text has been sent. */
  abstract String end(Reply reply);

  /** In OpenAI's form, unless the dialect has its own. {@code code} may be empty. */
  JsonNode error(int status, String code, String message) {
    String type =
        status >= 500
            ? "server_error"
            : status == 429 ? "rate_limit_error" : "invalid_request_error";
    ObjectNode error = Json.object().put("message", message).put("type", type).putNull("param");
    return Json.object().set("error", error.put("code", code.isEmpty() ? null : code));
  }

  /** An error, as the event that ends a stream. */
  String failed(JsonNode error) {
    return event("error", error);
  }

  static String event(String name, JsonNode data) {
    return (name.isEmpty() ? "" : "event: " + name + "\n") + "data: " + data + "\n\n";
  }

  /** An event whose data names its type too. */
  static String typed(String type, ObjectNode data) {
    return event(type, data.put("type", type));
  }
}
