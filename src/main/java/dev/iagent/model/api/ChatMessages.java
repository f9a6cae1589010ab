package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Json;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The forms of Chat Completions, which is also how code writes messages for any provider. */
public final class ChatMessages {
  /** The field in which a reply carries its provider's signed reasoning back. */
  static final String PROVIDER_DATA = "provider_data";

  private static final Pattern DATA_URL = Pattern.compile("data:([^;]*);base64,");

  private ChatMessages() {}

  /** A reply, as the message that code adds to its list. */
  public static ObjectNode write(Message.Assistant reply) {
    ObjectNode message = Json.object().put("role", "assistant");
    message.put(
        "content", reply.text().isEmpty() && !reply.calls().isEmpty() ? null : reply.text());
    reply.calls().forEach(call -> message.withArrayProperty("tool_calls").add(write(call)));
    if (!reply.thinking().isEmpty()) {
      message.put("reasoning_content", reply.thinking());
    }
    Message.Raw raw = SignedReplies.signedTurn(reply);
    if (raw != null) {
      ObjectNode data = message.putObject(PROVIDER_DATA).put("of", SignedReplies.digest(reply));
      // As text, so that no trip through another language changes a number in it.
      data.put("source", raw.source()).put("turn", raw.turn().toString());
    }
    return message;
  }

  public static ObjectNode write(ToolCall call) {
    ObjectNode written = Json.object().put("id", call.id()).put("type", "function");
    written.putObject("function").put("name", call.name()).put("arguments", call.arguments());
    return written;
  }

  public static ArrayNode write(List<Part> parts) {
    return Parts.write(
        parts,
        "text",
        image ->
            Json.object()
                .put("type", "image_url")
                .set("image_url", Json.object().put("url", Parts.dataUrl(image))));
  }

  /** The option tool_choice that names one tool. */
  static JsonNode choiceOf(String tool) {
    return Json.object().put("type", "function").set("function", Json.object().put("name", tool));
  }

  static Message.Assistant readReply(JsonNode message, String text) {
    List<ToolCall> calls =
        RequestDraft.listIn(message, "tool_calls").stream()
            .map(call -> readCall(call, "{}"))
            .toList();
    var reply =
        new Message.Assistant(text, message.path("reasoning_content").asText(""), calls, null);
    JsonNode data = message.path(PROVIDER_DATA);
    if (!data.isObject() || !data.path("of").asText().equals(SignedReplies.digest(reply))) {
      return reply;
    }
    JsonNode turn = Json.parseOrMissing(data.path("turn").asText());
    return SignedReplies.with(reply, new Message.Raw(data.path("source").asText(), turn));
  }

  /** A call, or a fragment of a streamed one. */
  public static ToolCall readCall(JsonNode call, String ifNoArguments) {
    JsonNode arguments = call.path("function").path("arguments");
    return new ToolCall(
        call.path("id").asText(""),
        call.path("function").path("name").asText(""),
        arguments.isContainerNode() ? arguments.toString() : arguments.asText(ifNoArguments));
  }

  /** With no media type if it is not one. */
  static Part.Image readImage(JsonNode part) {
    String url = part.at("/image_url/url").asText(part.path("image_url").asText());
    Matcher data = DATA_URL.matcher(url);
    return data.lookingAt()
        ? new Part.Image(data.group(1), url.substring(data.end()))
        : new Part.Image("", "");
  }
}
