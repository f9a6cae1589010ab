package dev.iagent.agent;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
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

  /** The messages that the model has not yet answered. */
  public List<Message> sinceLastReply() {
    int start = messages.size();
    while (start > 0 && !(messages.get(start - 1) instanceof Message.Assistant)) {
      start--;
    }
    return messages.subList(start, messages.size());
  }
}
