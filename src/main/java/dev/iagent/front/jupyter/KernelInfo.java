package dev.iagent.front.jupyter;

import static java.util.Map.entry;

import dev.iagent.grammar.PlainCells;
import dev.iagent.util.Version;
import io.github.spencerpark.jupyter.messages.Header;
import java.util.List;
import java.util.Map;

/** How the kernel introduces itself. */
final class KernelInfo {
  // Only the major version is known, since Python starts with the first cell that needs it.
  private static final Map<String, Object> PYTHON =
      Map.ofEntries(
          entry("name", "python"),
          entry("version", "3"),
          entry("mimetype", "text/x-python"),
          entry("file_extension", ".py"),
          entry("codemirror_mode", Map.of("name", "ipython", "version", 3)),
          entry("pygments_lexer", "ipython3"),
          entry("nbconvert_exporter", "python"));
  // A cell is a script for JShell, and not a file that javac would take.
  private static final Map<String, Object> JAVA =
      Map.ofEntries(
          entry("name", "java"),
          entry("version", System.getProperty("java.version")),
          entry("mimetype", "text/x-java"),
          entry("file_extension", ".jsh"),
          entry("codemirror_mode", "java"),
          entry("pygments_lexer", "java"));

  // Other cells are mostly prose, which editors colour best as Markdown.
  private static final Map<String, Object> PROSE =
      Map.ofEntries(
          entry("name", "iagent"),
          entry("version", Version.NUMBER),
          entry("mimetype", "text/x-markdown"),
          entry("file_extension", ".md"),
          entry("codemirror_mode", "markdown"),
          entry("pygments_lexer", "markdown"));

  private KernelInfo() {}

  static Map<String, Object> reply(PlainCells plainCells) {
    String hint =
        plainCells == PlainCells.TASKS
            ? ": type a task for the agent, or %help."
            : ": type " + plainCells.title + ", %agent and a task, or %help.";
    Map<String, Object> language =
        switch (plainCells) {
          case TASKS -> PROSE;
          case PYTHON -> PYTHON;
          case JAVA -> JAVA;
        };
    return Map.ofEntries(
        entry("status", "ok"),
        entry("protocol_version", Header.PROTOCOL_VERISON),
        entry("implementation", "iagent"),
        entry("implementation_version", Version.NUMBER),
        entry("language_info", language),
        entry("banner", "iagent " + Version.NUMBER + hint),
        entry("help_links", List.of()),
        entry("debugger", false));
  }
}
