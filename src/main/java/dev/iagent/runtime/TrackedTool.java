package dev.iagent.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.FileChange;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;
import dev.iagent.workspace.changes.ChangeTracker;
import java.io.IOException;
import java.util.Optional;

/** Lets the change tracker look at the workspace before a tool can change it. */
record TrackedTool(Tool tool, ChangeTracker tracker) implements Tool {
  @Override
  public ToolSpec spec() {
    return tool.spec();
  }

  @Override
  public Optional<FileChange> preview(JsonNode arguments, CallContext context) {
    return tool.preview(arguments, context);
  }

  @Override
  public Trust trust() {
    return tool.trust();
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) throws IOException {
    if (!spec().readOnly()) {
      tracker.beforeWrite(context.cancellation());
    }
    return tool.call(arguments, context);
  }
}
