package dev.iagent.tool.shell;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Regexes;
import dev.iagent.workspace.process.Job;
import dev.iagent.workspace.process.Jobs;
import java.util.List;

/** The tools that look at a background command, and end one. */
public record JobTools(Jobs jobs) {
  private static final String ID = "The id that bash gave";

  public List<Tool> all() {
    ToolSpec output =
        ToolSpec.named("bash_output", "Get a background command's new output and its status.")
            .required("bash_id", ID)
            .optional("filter_str", "A regex; other new lines are discarded")
            .readOnly()
            .build();
    ToolSpec kill =
        ToolSpec.named("bash_kill", "End a background command and all that it started.")
            .required("bash_id", ID)
            .build();
    return List.of(Tool.of(output, this::output), Tool.of(kill, this::kill));
  }

  private ToolResult output(JsonNode arguments, CallContext context) {
    Job job = jobs.get(arguments.path("bash_id").asText());
    String filter = arguments.path("filter_str").asText();
    if (filter.isEmpty()) {
      return BashTool.result(job.look());
    }
    Pattern pattern = Regexes.compile(filter);
    return BashTool.result(job.look(line -> pattern.matcher(line).find()));
  }

  private ToolResult kill(JsonNode arguments, CallContext context) {
    Job job = jobs.get(arguments.path("bash_id").asText());
    job.kill();
    return BashTool.result(job.look());
  }
}
