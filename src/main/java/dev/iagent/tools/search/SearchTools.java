package dev.iagent.tools.search;

import dev.iagent.core.Secrets;
import dev.iagent.core.Tool;
import dev.iagent.workspace.Workspace;
import java.util.List;

/** The list of this package's tools. */
public final class SearchTools {
  private SearchTools() {}

  public static List<Tool> all(Workspace workspace, Secrets secrets) {
    return List.of(
        new LsTool(workspace), new GlobTool(workspace), new GrepTool(workspace, secrets));
  }
}
