package dev.iagent;

import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Has an agent use each kind of tool, and gives the results. It uses only the public API. */
public final class LibraryProgram implements Function<Path, List<String>> {
  record City(String name, Optional<LocalDate> founded) {}

  @ToolMethod("Finds a city.")
  City find(@ToolMethod.Param(name = "name") String name) {
    return new City(name, Optional.of(LocalDate.of(1535, 1, 18)));
  }

  @Override
  public List<String> apply(Path folder) {
    AgentMessage calls =
        AgentMessage.assistant(
            "",
            AgentCall.of("write_file", Map.of("path", "a.md", "content", "# Tea\n")),
            AgentCall.of("edit_file", Map.of("path", "a.md", "old_str", "Tea", "new_str", "茶")),
            AgentCall.of("bash", Map.of("command", "cat a.md")),
            AgentCall.of("grep", Map.of("pattern", "茶")),
            AgentCall.of("record_note", Map.of("content", "Likes tea.")),
            AgentCall.of("recall_notes", Map.of()),
            AgentCall.of("find", Map.of("name", "Lima")),
            AgentCall.of("read_file", Map.of("path", "a.pdf")),
            AgentCall.of("read_file", Map.of("path", "gbk.txt")));
    var script = new ArrayDeque<>(List.of(calls, AgentMessage.assistant("{\"name\":\"Lima\"}")));
    try (Agent agent =
        Agent.builder()
            .model((messages, tools) -> script.remove())
            .workspace(folder.resolve("work"))
            .setting("home", folder.resolve("home").toString())
            .setting("approval", "never")
            .record(folder.resolve("r.jsonl"))
            .toolsOf(this)
            .build()) {
      City answer = agent.run("Work on @prices.csv", City.class);
      Stream<String> results =
          agent.history().stream()
              .filter(each -> each.role().equals("tool"))
              .map(AgentMessage::text);
      return Stream.concat(results, Stream.of(answer.name())).toList();
    }
  }
}
