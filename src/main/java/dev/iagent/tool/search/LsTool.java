package dev.iagent.tool.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Workspace;
import java.nio.file.attribute.BasicFileAttributes;

/** Lists one folder. */
public final class LsTool extends DeclaredTool {

  private final Workspace workspace;

  public LsTool(Workspace workspace) {
    super(
        ToolSpec.named("ls", "List a folder.")
            .optional("path", "Folder; default the workspace")
            .readOnly());
    this.workspace = workspace;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    var findings = new Findings("item");
    new Walk(workspace, new SearchBudget(SearchBudget.USUAL, context.cancellation()), findings)
        .from(
            arguments.path("path").asText(),
            1,
            entry -> findings.add(entry.name() + kind(entry.attributes())));
    return findings.result();
  }

  private static String kind(BasicFileAttributes attributes) {
    if (attributes.isDirectory()) {
      return "/";
    }
    if (attributes.isRegularFile()) {
      return " (" + Texts.count(attributes.size(), "byte") + ")";
    }
    return attributes.isSymbolicLink() ? " (link)" : " (pipe, socket or device)";
  }
}
