package dev.iagent.tools.shell;

import dev.iagent.core.CallContext;
import dev.iagent.core.IagentException;
import dev.iagent.workspace.process.Job;
import dev.iagent.workspace.process.Jobs;
import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.core.ToolSpec;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;

/** Shows what a background command has written since the last look. */
record BashOutputTool(Jobs jobs) implements Tool {
  private static final ToolSpec SPEC =
      ToolSpec.named("bash_output", "Get a background command's new output and its status.")
          .required("bash_id", ToolSpec.Type.STRING, "The id that bash gave")
          .optional("filter_str", ToolSpec.Type.STRING, "A regex; other new lines are discarded")
          .readOnly()
          .build();

  @Override
  public ToolSpec spec() {
    return SPEC;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    Job job = jobs.get(arguments.path("bash_id").asText());
    String filter = arguments.path("filter_str").asText();
    if (filter.isEmpty()) {
      return Reports.of(job.look());
    }
    Pattern pattern = compile(filter);
    return Reports.of(job.look(line -> pattern.matcher(line).find()));
  }

  private static Pattern compile(String filter) {
    try {
      return Pattern.compile(filter);
    } catch (PatternSyntaxException e) {
      throw new IagentException(
          "filter_str is not a regular expression: " + e.getDescription() + ".",
          "Put a backslash before signs such as ( and [.");
    }
  }
}
