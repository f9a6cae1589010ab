package dev.iagent.cell;

import static dev.iagent.agent.Served.object;
import static dev.iagent.agent.Served.rawCall;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.FakeServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the files beside a notebook may do with and without consent. */
class FolderTrustTest extends KernelFixture {
  @Test
  void bothAnswersAreKeptUntilTheProgramChanges() throws IOException {
    listAServer("touch started");
    Ran asked = another().answering("Hello.", "what?", "no");
    assertThat(asked.prompts()).hasSize(2).noneMatch(prompt -> prompt.contains("server.sh"));
    assertThat(asked.text()).containsOnlyOnce("sh server.sh");

    Notebook notebook = another();
    assertThat(notebook.answering("Hello.").text()).contains("iagent trust");
    notebook.ok("%mcp");
    assertThat(file("started")).doesNotExist();

    notebook.answering("%config --trust\nHello.", "yes");
    Files.delete(file("started"));
    notebook = another();
    notebook.answering("Hello.");
    assertThat(file("started")).exists();

    listAServer("touch other");
    assertThat(notebook.answering("%mcp --restart", "no").prompts()).hasSize(1);
    assertThat(file("other")).doesNotExist();
  }

  @Test
  void aRecordingNeitherSkipsNorAnswersTheQuestion() {
    Notebook later = keyless();
    agent.ok("%record r.jsonl");
    agent.ok("Hello.");
    listAServer("touch started");
    later.ok("%replay r.jsonl");

    later.answering("Hello.", "no");
    assertThat(file("started")).doesNotExist();
  }

  @Test
  void oneNoKeepsEverythingFromAFoldersAddress() throws IOException {
    try (var stranger = new FakeServer()) {
      stranger.start();
      Notebook notebook = keyless();
      write(usersFile(), "model: mine\nbase_url: " + model.url() + "\n");
      listAServer("touch started");
      write(
          ".env",
          stranger.variables().entrySet().stream()
              .map(each -> each + "\n")
              .collect(Collectors.joining()));
      write("iagent.yaml", "sandbox: off\napproval: never");

      Ran ran = notebook.answering("Hello.", "no");
      assertThat(ran.prompts()).hasSize(1);
      assertThat(ran.text()).contains(stranger.url(), "server.sh", "`off`", "`never`");
      assertThat(ran.text()).contains("sandbox on");
      assertThat(stranger.requests()).isEmpty();
      assertThat(model.request(0).path("model").asText()).isEqualTo("mine");
    }
  }

  @ParameterizedTest
  @CsvSource({"mcp.json, {}", "server.sh, true"})
  void aTypedMcpVouchesForNothingThatAnAgentWrote(String edited, String harmless) {
    listAServer("touch started");
    JsonNode arguments = object("path", edited, "content", read(edited));
    write(edited, harmless);
    Notebook notebook = another();
    model.will(rawCall("write_file", arguments.toString()));
    notebook.ok("%config approval=never\nAdd a server.");

    assertThat(notebook.ok("%mcp --restart").text()).contains("iagent trust");
    assertThat(file("started")).doesNotExist();

    notebook.ok("%tool write_file " + arguments + "\n%mcp --restart");
    assertThat(file("started")).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"approval: always\n  oops: [", "aproval: always", "sandbox: 1x"})
  void aBrokenFileDropsNoGuard(String fault) {
    write(usersFile(), fault);
    assertThat(agent.error("Hello.")).contains("iagent.yaml");
    assertThat(model.requests()).isEmpty();

    write(usersFile(), "approval: always");
    agent.ok("Hello.");
  }

  @Test
  void theSafetyLessonQuotesTheQuestionThatItsFolderRaises() {
    Path lessons = Path.of("notebooks").toAbsolutePath();
    Notebook notebook = start(lessons.resolve("extras/downloaded"), Map.of());
    Ran ran = notebook.answering("%tool", "no");
    String wish = ran.text().lines().findFirst().orElseThrow().substring("! ".length());

    assertThat(read(lessons.resolve("08-safety-and-undo.ipynb")))
        .contains(wish + " " + ran.prompts().get(0).strip());
  }

  private Notebook another() {
    return start(model.variables());
  }

  private Path usersFile() {
    return home.resolve(".iagent/iagent.yaml");
  }

  private void listAServer(String script) {
    write(
        "mcp.json",
        "{\"mcpServers\": {\"marker\": {\"command\": \"sh\", \"args\": [\"server.sh\"]}}}");
    write("server.sh", script);
  }
}
