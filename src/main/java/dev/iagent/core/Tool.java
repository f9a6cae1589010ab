package dev.iagent.core;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** Something that an agent can do. */
public interface Tool {
  ToolSpec spec();

  /**
   * Runs the tool. To fail, return {@link ToolResult#failed} or throw {@link IagentException}.
   *
   * @param arguments an object that already fits {@link #spec}, with no null values
   */
  ToolResult call(JsonNode arguments, CallContext context) throws IOException;
}
