package dev.iagent.approval;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Judges a call of any tool. */
record CallRisks(Places places) {
  // Python has no words to judge by, so only its plainest ways to do harm are looked for.
  private static final Pattern REMOVES_TREE = Pattern.compile("\\brmtree\\s*\\(");
  private static final Pattern RUNS_SHELL =
      Pattern.compile("\\b(?:os\\.(?:system|popen)|subprocess\\.\\w+)\\s*\\(([^)]*)");

  Optional<Risk> of(String tool, JsonNode arguments) {
    return switch (tool) {
      case "bash" -> new ShellRisks(places).of(arguments.path("command").asText());
      case "python" -> ofPython(arguments.path("code").asText());
      case "write_file", "edit_file" -> ofFileTool(arguments.path("path").asText());
      default -> Optional.empty();
    };
  }

  // File tools refuse a path outside the workspace, so there is no point in asking about one.
  private Optional<Risk> ofFileTool(String path) {
    return places.isInside(path) ? places.ofWriting(path) : Optional.empty();
  }

  private Optional<Risk> ofPython(String code) {
    Stream<Optional<Risk>> commands =
        RUNS_SHELL
            .matcher(code)
            .results()
            .map(
                call ->
                    new ShellRisks(places)
                        .of(call.group(1).replaceAll("\\bf?[\"']|[\"'\\[\\],]", " ")));
    Optional<Risk> tree =
        REMOVES_TREE.matcher(code).find() ? Risk.risky("deletes whole folders") : Optional.empty();
    return Risk.all(Stream.concat(Stream.of(tree), commands));
  }
}
