package dev.iagent.tool.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.workspace.Workspace;

/** Finds files and folders by name. */
public final class GlobTool extends DeclaredTool {

  private final Workspace workspace;

  public GlobTool(Workspace workspace) {
    super(
        ToolSpec.named("glob", "Find files by name.")
            .required("pattern", "Such as **/*.py")
            .optional("path", "Folder to search")
            .readOnly());
    this.workspace = workspace;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String path = arguments.path("path").asText();
    var pattern = Glob.FilePattern.of(arguments.path("pattern").asText(), workspace.resolve(path));
    var findings = new Findings("path");
    new Walk(workspace, new SearchBudget(SearchBudget.USUAL, context.cancellation()), findings)
        .from(
            path,
            pattern.depth(),
            entry -> {
              if (pattern.matches(entry)) {
                findings.add(entry.name() + (entry.attributes().isDirectory() ? "/" : ""));
              }
            });
    if (findings.count() == 0 && pattern.depth() == 1) {
      findings.notice("Start the pattern with **/ to look in subfolders too.");
    }
    return findings.result();
  }
}
