package dev.iagent.tool;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Unwatched;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.io.IOException;
import java.util.List;

/** Calls one of a list of tools, with names and values in turn. A refusal is a failed result. */
public record Calls(List<Tool> tools, Cancellation cancellation) {
  public Calls(List<Tool> tools) {
    this(tools, new Cancellation());
  }

  public ToolResult call(String name, Object... pairs) throws IOException {
    ObjectNode arguments = Json.object();
    for (int i = 0; i < pairs.length; i += 2) {
      if (pairs[i + 1] instanceof Integer number) {
        arguments.put((String) pairs[i], number);
      } else {
        arguments.put((String) pairs[i], (String) pairs[i + 1]);
      }
    }
    Tool tool = tools.stream().filter(t -> t.spec().name().equals(name)).findFirst().orElseThrow();
    try {
      return tool.call(arguments, Unwatched.context(text -> {}, cancellation));
    } catch (IagentException e) {
      return ToolResult.failed(Text.of("refused"), e.getMessage());
    }
  }

  public String text(String name, Object... pairs) throws IOException {
    return call(name, pairs).text();
  }
}
