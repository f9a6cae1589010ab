package dev.iagent.agent;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that a model is shown in one step.
 *
 * @param replySchema a JSON schema to which the server holds the reply's text, if it can
 * @param options those that code has asked for, such as "stop", as Chat Completions writes them
 */
public record Request(
    String system,
    List<Message> messages,
    List<ToolSpec> tools,
    @Nullable JsonNode replySchema,
    Map<String, JsonNode> options) {
  public Request {
    messages = List.copyOf(messages);
    tools = List.copyOf(tools);
  }

  public Request(String system, List<Message> messages, List<ToolSpec> tools) {
    this(system, messages, tools, null);
  }

  public Request(
      String system, List<Message> messages, List<ToolSpec> tools, @Nullable JsonNode replySchema) {
    this(system, messages, tools, replySchema, Map.of());
  }

  public Request withMessages(List<Message> others) {
    return new Request(system, others, tools, replySchema, options);
  }

  public Request withOpening(String otherSystem, List<ToolSpec> otherTools) {
    return new Request(otherSystem, messages, otherTools, replySchema, options);
  }

  public Request withSchema(@Nullable JsonNode other) {
    return new Request(system, messages, tools, other, options);
  }

  public Request withOptions(Map<String, JsonNode> others) {
    return new Request(system, messages, tools, replySchema, others);
  }

  /** With one more paragraph at the end of its system prompt. */
  public Request instructed(String words) {
    return withOpening((system + "\n\n" + words).strip(), tools);
  }

  /** The messages that the model has not yet answered. */
  public List<Message> sinceLastReply() {
    int start = messages.size();
    while (start > 0 && !(messages.get(start - 1) instanceof Message.Assistant)) {
      start--;
    }
    return messages.subList(start, messages.size());
  }

  /** How many messages both begin with. The last is never counted, since it is what is asked. */
  public int messagesSharedWith(Request other) {
    int most = Math.min(messages.size() - 1, other.messages.size());
    int shared = 0;
    while (shared < most && Objects.equals(messages.get(shared), other.messages.get(shared))) {
      shared++;
    }
    return shared;
  }
}
