package dev.iagent.cell;

import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HiddenKeysTest extends KernelFixture {
  @Test
  void aKeyIsHiddenHoweverAProgramPrintsIt() throws IOException {
    write(".env", "SERVICE_TOKEN=sk-live/0123+4567abcdEFGH\nMYSQL_PWD=my5ql-4567abcd\n");
    write("copy", read(".env"));
    List<String> programs =
        List.of(
            "cat copy",
            "grep --color=always 23 copy",
            "fold -w 30 copy",
            "sed 's,/,\\\\/,' copy",
            "sed 's,/,%2F,; s,+,%2B,' copy");
    programs.forEach(program -> model.will(bash(program)));
    Ran ran = start(model.variables()).ok("%record r.jsonl\nLook around.");
    assertThat(model.sent("tool"))
        .hasSameSizeAs(programs)
        .allMatch(result -> result.contains("[key hidden]"));

    List<String> texts =
        new ArrayList<>(List.of(ran.text(), ran.html(), model.requests().toString()));
    for (Path top : List.of(folder, home)) {
      try (Stream<Path> files = Files.walk(top)) {
        files
            .filter(path -> path.toString().endsWith(".jsonl"))
            .forEach(path -> texts.add(read(path)));
      }
    }
    assertThat(texts)
        .hasSizeGreaterThanOrEqualTo(5)
        .allSatisfy(each -> assertThat(each).doesNotContain("EFGH", "abcd"));
  }

  @Test
  void aPasswordThatIsAWordGarblesNoTaskFileOrNote() {
    write(".env", "POSTGRES_USER=postgres\nPOSTGRES_PASSWORD=postgres\n");
    Notebook notebook = start(model.variables());
    notebook.ok("%note I use postgres");
    notebook.ok("%tool write_file path=a.txt content='apt install postgres'");
    model.will(call("read_file", "path", ".env"), call("recall_notes"));
    notebook.ok("How do I install postgres?");
    assertThat(read("a.txt")).isEqualTo("apt install postgres");
    assertThat(model.lastSent("user")).contains("How do I install postgres?");
    assertThat(model.sent("tool"))
        .satisfiesExactly(
            settings ->
                assertThat(settings)
                    .contains("POSTGRES_USER=postgres\nPOSTGRES_PASSWORD=[key hidden]"),
            notes -> assertThat(notes).contains("I use postgres"));
  }
}
