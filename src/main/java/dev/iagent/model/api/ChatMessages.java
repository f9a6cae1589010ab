package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Messages in the form of Chat Completions, which is how code writes them for any provider. */
public final class ChatMessages {
  /** The field in which a reply carries its provider's signed reasoning back. */
  static final String PROVIDER_DATA = "provider_data";

  private static final Pattern DATA_URL = Pattern.compile("data:(image/[\\w.+-]+);base64,");
  private static final Pattern SIGNED = Pattern.compile("signature|encrypted|reasoning|thinking");

  private final List<String> system = new ArrayList<>();
  private final List<Message> messages = new ArrayList<>();
  private final List<ToolCall> unanswered = new ArrayList<>();

  private ChatMessages() {}

  /** A request that has only these messages. */
  static Request read(JsonNode list) {
    var read = new ChatMessages();
    for (int i = 0; list.isArray() && i < list.size(); i++) {
      try {
        read.add(list.get(i));
      } catch (IagentException e) {
        throw new IagentException("messages[" + i + "] " + e.problem(), e.remedy());
      }
    }
    if (!read.unanswered.isEmpty()) {
      throw new IagentException(
          "The last message " + read.lacksResult().problem(), read.lacksResult().remedy());
    }
    if (read.messages.stream()
        .allMatch(
            message ->
                message instanceof Message.User user
                    && user.prompt().isBlank()
                    && user.attachments().isEmpty())) {
      throw new IagentException(
          "There is no message to reply to.",
          "Give a prompt, or a list such as [{\"role\": \"user\", \"content\": \"Hi\"}].");
    }
    return new Request(String.join("\n\n", read.system), read.messages, List.of());
  }

  /** A reply, as the message that code adds to its list. */
  public static ObjectNode write(Message.Assistant reply) {
    ObjectNode message =
        Json.object()
            .put("role", "assistant")
            .put(
                "content",
                reply.text().isEmpty() && !reply.calls().isEmpty() ? null : reply.text());
    for (ToolCall call : reply.calls()) {
      message
          .withArrayProperty("tool_calls")
          .addObject()
          .put("id", call.id())
          .put("type", "function")
          .putObject("function")
          .put("name", call.name())
          .put("arguments", call.arguments());
    }
    if (!reply.thinking().isEmpty()) {
      message.put("reasoning_content", reply.thinking());
    }
    Message.Raw raw = reply.raw();
    if (raw != null && SIGNED.matcher(raw.turn().toString()).find()) {
      // As text, so that no trip through another language changes a number in it.
      message
          .putObject(PROVIDER_DATA)
          .put("of", digest(message))
          .put("source", raw.source())
          .put("turn", raw.turn().toString());
    }
    return message;
  }

  /** Tells a reply from any other, and so from itself once code has edited it. */
  static String digest(JsonNode message) {
    String calls =
        message
            .path("tool_calls")
            .valueStream()
            .map(call -> call.path("id").asText() + Json.parseOrMissing(call(call).arguments()))
            .collect(Collectors.joining());
    return Hashes.sha256(text(message) + calls).substring(0, 16);
  }

  static List<JsonNode> listIn(JsonNode owner, String name) {
    if (owner.hasNonNull(name) && !owner.path(name).isArray()) {
      throw new IagentException(name + " is not a list.", "");
    }
    return owner.path(name).valueStream().toList();
  }

  private void add(JsonNode message) {
    String role = message.path("role").asText("");
    if (!role.equals("tool") && !unanswered.isEmpty()) {
      throw lacksResult();
    }
    switch (role) {
      case "system", "developer" -> {
        if (messages.isEmpty()) {
          system.add(text(message));
        } else {
          messages.add(new Message.User(text(message)));
        }
      }
      case "user" -> {
        List<Part> parts = parts(message);
        messages.add(
            images(parts).isEmpty()
                ? new Message.User(text(message))
                : new Message.User("", parts));
      }
      case "assistant" -> addReply(message);
      case "tool" -> addResult(message);
      default ->
          throw new IagentException(
              role.isEmpty() ? "has no role." : "has the role '" + Texts.cutEnd(role, 40) + "'.",
              "A message is a dict whose role is system, user, assistant or tool.");
    }
  }

  private void addReply(JsonNode message) {
    List<ToolCall> calls = listIn(message, "tool_calls").stream().map(ChatMessages::call).toList();
    JsonNode data = message.path(PROVIDER_DATA);
    Message.Raw raw =
        data.isObject() && data.path("of").asText().equals(digest(message))
            ? new Message.Raw(
                data.path("source").asText(), Json.parseOrMissing(data.path("turn").asText()))
            : null;
    messages.add(
        new Message.Assistant(
            text(message), message.path("reasoning_content").asText(""), calls, raw));
    unanswered.addAll(calls);
  }

  private void addResult(JsonNode message) {
    String id = message.path("tool_call_id").asText("");
    ToolCall call =
        unanswered.stream()
            .filter(open -> open.id().equals(id))
            .findFirst()
            .orElseThrow(
                () ->
                    new IagentException(
                        "is a result whose tool_call_id is that of no open call.",
                        "Add the reply's message first, and give each result its call's id."));
    unanswered.remove(call);
    messages.add(
        new Message.Result(
            call,
            new ToolResult(
                !message.path("is_error").asBoolean(), "", text(message), images(parts(message)))));
  }

  private IagentException lacksResult() {
    return new IagentException(
        "comes before the call of " + unanswered.get(0).name() + " has its result.",
        "After a reply with calls, add {\"role\": \"tool\", \"tool_call_id\": …, \"content\": …} for each.");
  }

  private static ToolCall call(JsonNode call) {
    JsonNode arguments = call.at("/function/arguments");
    return new ToolCall(
        call.path("id").asText(),
        call.at("/function/name").asText(),
        arguments.isObject() ? arguments.toString() : arguments.asText("{}"));
  }

  private static String text(JsonNode message) {
    return parts(message).stream()
        .filter(Part.Text.class::isInstance)
        .map(part -> ((Part.Text) part).text())
        .collect(Collectors.joining("\n"));
  }

  private static List<Part.Image> images(List<Part> parts) {
    return parts.stream().filter(Part.Image.class::isInstance).map(Part.Image.class::cast).toList();
  }

  private static List<Part> parts(JsonNode message) {
    JsonNode content = message.path("content");
    if (content.isArray() && content.valueStream().allMatch(part -> part.has("type"))) {
      return content.valueStream().map(ChatMessages::part).toList();
    }
    return List.of(
        new Part.Text(content.isContainerNode() ? content.toString() : content.asText("")));
  }

  private static Part part(JsonNode part) {
    String type = part.path("type").asText();
    if (type.equals("text")) {
      return new Part.Text(part.path("text").asText());
    }
    String url = part.at("/image_url/url").asText(part.path("image_url").asText());
    Matcher data = DATA_URL.matcher(url);
    if (!data.lookingAt()) {
      throw new IagentException(
          "has a part of type " + Texts.cutEnd(type, 40) + " that cannot be sent.",
          "Send text, or an image in base64.");
    }
    return new Part.Image(data.group(1), url.substring(data.end()));
  }
}
