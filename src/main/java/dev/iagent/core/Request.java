package dev.iagent.core;

import java.util.List;

/** All that a model is shown in one step. */
public record Request(String system, List<Message> messages, List<ToolSpec> tools) {
  public Request {
    messages = List.copyOf(messages);
    tools = List.copyOf(tools);
  }
}
