package dev.iagent.core;

import java.util.List;

/**
 * All that a model is shown in one step.
 *
 * @param system the whole system prompt
 * @param instructions the part of it that the notebook gave, which is what a recording matches on
 */
public record Request(
    String system, String instructions, List<Message> messages, List<ToolSpec> tools) {
  public Request {
    messages = List.copyOf(messages);
    tools = List.copyOf(tools);
  }
}
