package dev.iagent.session;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Span;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.util.Cancellation;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Hands each call from code to the cell that started that code: the root of the call's spans. */
final class OpenCells implements Callbacks {
  private final Map<Span, Callbacks> byRoot = new ConcurrentHashMap<>();
  private final Supplier<ToolRegistry> tools;

  OpenCells(Supplier<ToolRegistry> tools) {
    this.tools = tools;
  }

  Cancellation.Registration open(Span cell, Callbacks answers) {
    byRoot.put(cell, answers);
    return () -> byRoot.remove(cell);
  }

  @Override
  public JsonNode answer(
      String name, JsonNode arguments, CallContext caller, Consumer<JsonNode> parts) {
    // Tab asks for the tools between cells.
    return name.equals("tools")
        ? CodeCalls.describe(tools.get(), arguments, caller)
        : byRoot
            .getOrDefault(caller.run().span().path().get(0), NONE)
            .answer(name, arguments, caller, parts);
  }
}
