package dev.iagent.tool.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.tool.search.Glob.FilePattern;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.function.Consumer;

/** The tools that list a folder, find files by name, and find lines in files. */
public record SearchTools(Workspace workspace, Secrets secrets) {
  private static final ToolSpec LS =
      ToolSpec.named("ls", "List a folder.")
          .optional("path", "Folder; default the workspace")
          .readOnly()
          .build();
  private static final ToolSpec GLOB =
      ToolSpec.named("glob", "Find files by name.")
          .required("pattern", "Such as **/*.py")
          .optional("path", "Folder to search")
          .readOnly()
          .build();
  private static final ToolSpec GREP =
      ToolSpec.named("grep", "Find lines in files.")
          .required("pattern", "Regex; start with (?i) to ignore case")
          .optional("path", "File or folder to search")
          .optional("include", "File names, such as *.py")
          .readOnly()
          .build();

  public List<Tool> all() {
    return List.of(Tool.of(LS, this::ls), Tool.of(GLOB, this::glob), Tool.of(GREP, this::grep));
  }

  private ToolResult ls(JsonNode arguments, CallContext context) {
    var findings = new Findings();
    new Walk(workspace, budget(context), findings)
        .from(start(arguments), 1, entry -> findings.add(entry.name() + kind(entry.attributes())));
    return findings.result("{#0} item(s)");
  }

  private ToolResult glob(JsonNode arguments, CallContext context) {
    Path start = start(arguments);
    var pattern = FilePattern.of(arguments.path("pattern").asText(), start);
    var findings = new Findings();
    Consumer<WalkEntry> visitor =
        entry -> {
          if (pattern.matches(entry)) {
            findings.add(entry.name() + (entry.attributes().isDirectory() ? "/" : ""));
          }
        };
    new Walk(workspace, budget(context), findings).from(start, pattern.depth(), visitor);
    if (findings.count() == 0 && pattern.depth() == 1) {
      findings.notice("Start the pattern with **/ to look in subfolders too.");
    }
    return findings.result("{#0} path(s)");
  }

  private ToolResult grep(JsonNode arguments, CallContext context) {
    Path start = start(arguments);
    String typed = arguments.path("include").asText();
    String names = typed.isBlank() ? "*" : typed;
    // A bare name counts at any depth, as with grep's own --include.
    var include = FilePattern.of(names.contains("/") ? names : "**/" + names, start);
    var findings = new Findings();
    SearchBudget budget = budget(context);
    var lines = new LineSearch(arguments.path("pattern").asText(), secrets, budget, findings);
    Consumer<WalkEntry> visitor =
        entry -> {
          if (!entry.attributes().isDirectory() && include.matches(entry)) {
            lines.in(entry);
          }
        };
    new Walk(workspace, budget, findings).from(start, include.depth(), visitor);
    return findings.result("{#0} matching line(s)");
  }

  private Path start(JsonNode arguments) {
    return workspace.resolve(arguments.path("path").asText());
  }

  private static SearchBudget budget(CallContext context) {
    return new SearchBudget(SearchBudget.USUAL, context.cancellation());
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
