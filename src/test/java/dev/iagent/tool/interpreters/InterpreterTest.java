package dev.iagent.tool.interpreters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Toolbox;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Confinement;
import dev.iagent.workspace.process.Confinements;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a kernel's tests cannot reach quickly: the time limit, and values that are not text. */
class InterpreterTest {
  @TempDir Path folder;
  private final Map<String, Interpreter.Variable> variables = new HashMap<>();
  private final Secrets secrets = new Secrets();
  private Confinement confinement = Confinements.NONE;
  private Commands commands;
  private Interpreter python;

  @BeforeEach
  void open() {
    commands = new Commands(Workspace.at(folder), System.getenv(), secrets, () -> confinement);
    var language =
        new Python(commands, System.getenv(), Optional::empty, () -> folder, GatewayAccess.NONE);
    python =
        new Interpreter(
            language,
            new Interpreter.Host(
                commands,
                () -> variables,
                new Definitions(),
                Callbacks.NONE,
                Duration.ofSeconds(1)));
  }

  @AfterEach
  void close() {
    commands.close();
  }

  @Test
  void onlyTheModelsCallsTimeOut() throws IOException {
    assertThat(byUser("import time; time.sleep(1.2); kept = 7; kept")).isEqualTo("7");

    ToolResult stopped = run("while True: pass", /* byUser= */ false);
    assertThat(stopped.ok()).isFalse();
    assertThat(stopped.text()).endsWith("[timed out after 1 s; the variables are kept]\n");
    assertThat(byUser("kept")).isEqualTo("7");
  }

  @Test
  void variablesKeepTheirTypesAndLoseTheirKeys() throws IOException {
    secrets.add("sk-0123456789");
    variables.put(
        "data", new Interpreter.Variable(Json.parse("{\"分数\": [1, 2.5, null, true]}"), 1));
    variables.put("key", new Interpreter.Variable(TextNode.valueOf("sk-0123456789"), 2));
    assertThat(byUser("data, key.startswith('sk-')"))
        .isEqualTo("({'分数': [1, 2.5, None, True]}, False)");
  }

  @Test
  void aChangeOfConfinementStartsPythonAgain() throws IOException {
    byUser("lost = 1");
    confinement = Confinements.of(Confinement.Mode.AUTO, true);
    assertThat(byUser("'lost' in globals()")).contains("settings changed").endsWith("\nFalse");
  }

  private String byUser(String code) throws IOException {
    return run(code, /* byUser= */ true).text();
  }

  private ToolResult run(String code, boolean byUser) throws IOException {
    var run = new RunContext(event -> {}, Person.NOBODY, new Cancellation());
    return python
        .tool()
        .call(
            Json.object().put("code", code),
            new CallContext(new ToolCall("", "", ""), run, byUser ? null : new Toolbox(List.of())));
  }

  @Test
  void aRefusalThatCodeOnlyRaisesCanBeTranslated() {
    var context =
        new CallContext(
            new ToolCall("", "", ""),
            new RunContext(event -> {}, Person.NOBODY, new Cancellation()),
            null);
    var cell = python.forCell(new Interpreter.Cell("", 1, false, List.of(), "", Sequel.NONE));
    assertThatExceptionOfType(CodeException.class)
        .isThrownBy(
            () -> cell.call(Json.object().put("code", "import iagent; iagent.llm('Hi')"), context))
        .satisfies(
            raised ->
                assertThat(raised.problem().template()).startsWith("Code can reach the model"));
  }
}
