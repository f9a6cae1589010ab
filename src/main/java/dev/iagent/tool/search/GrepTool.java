package dev.iagent.tool.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;

/** Finds lines in text files. */
public final class GrepTool extends DeclaredTool {

  private final Workspace workspace;
  private final Secrets secrets;

  public GrepTool(Workspace workspace, Secrets secrets) {
    super(
        ToolSpec.named("grep", "Find lines in files.")
            .required("pattern", "Regex; start with (?i) to ignore case")
            .optional("path", "File or folder to search")
            .optional("include", "File names, such as *.py")
            .readOnly());
    this.workspace = workspace;
    this.secrets = secrets;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String path = arguments.path("path").asText();
    Glob.FilePattern include = include(arguments.path("include").asText(), workspace.resolve(path));
    var budget = new SearchBudget(SearchBudget.USUAL, context.cancellation());
    var findings = new Findings("matching line");
    var search = new LineSearch(arguments.path("pattern").asText(), secrets, budget, findings);
    new Walk(workspace, budget, findings)
        .from(
            path,
            include.depth(),
            entry -> {
              if (!entry.attributes().isDirectory() && include.matches(entry)) {
                search.in(entry);
              }
            });
    return findings.result();
  }

  /** A bare name counts at any depth, as with grep's own --include. */
  private static Glob.FilePattern include(String typed, Path folder) {
    String pattern = typed.isBlank() ? "*" : typed;
    return Glob.FilePattern.of(pattern.contains("/") ? pattern : "**/" + pattern, folder);
  }
}
