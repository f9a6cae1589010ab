package dev.iagent.runtime;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.Secrets;
import dev.iagent.core.Texts;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;
import java.io.IOException;

/** Makes any tool's result fit to pass on: keys masked, and short enough for a model. */
record ScreenedTool(Tool tool, Secrets secrets) implements Tool {
  // Above what the built-in tools allow themselves, since they know better where to cut.
  private static final int RESULT_CHARACTERS = 60_000;

  @Override
  public ToolSpec spec() {
    return tool.spec();
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) throws IOException {
    ToolResult result = tool.call(arguments, context);
    return result.withText(Texts.cutMiddle(secrets.mask(result.text()), RESULT_CHARACTERS));
  }
}
