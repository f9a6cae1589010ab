package dev.iagent.cell;

import static dev.iagent.agent.FakeServer.endsWithAResult;
import static dev.iagent.agent.FakeServer.lastMessage;
import static dev.iagent.agent.FakeServer.systemPrompt;
import static dev.iagent.agent.FakeServer.textOf;
import static dev.iagent.agent.Served.bash;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.text;
import static dev.iagent.agent.Served.together;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Served;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Agents as tools, and teams in each mode. */
class TeamCellsTest extends KernelFixture {
  @BeforeEach
  void defineTheMembers() {
    define(agent);
  }

  @Test
  void anAgentIsAnothersTool() {
    model.will(
        call("bob", "task", "Write it"),
        call("write_file", "path", "a", "content", "1"),
        text("Wrote."));
    Ran ran = agent.ok("%agent --tools bob,小王,calculator Delegate");
    assertThat(model.sent("tool")).containsExactly("Wrote.");
    assertThat(who(model.request(1))).isEqualTo("bob");
    assertThat(model.toolsOffered()).hasSize(3).allMatch(name -> name.matches("\\p{ASCII}+"));
    assertThat(ran.fromTheEnd(1).text()).contains("4 steps · 400 tokens in");
    assertThat(ran.text()).containsOnlyOnce("[created]");
    agent.ok("%check called write_file");
    assertThat(agent.ok("%usage").text()).contains(" 400 ");

    model.will(call("bob", "task", "Loop"), call("ls"), call("ls"));
    assertThat(agent.answering("%agent --tools bob --max-steps 2 --step Go", "", "", "").prompts())
        .hasSize(3);
    assertThat(model.lastSent("tool")).contains("limit of 2 steps");

    agent.ok("%%agent --define ann --tools ann\nYou are ann");
    model.will(call("ann", "task", "Again"));
    agent.ok("%agent --as ann Recurse");
    assertThat(model.sent("tool").get(0)).contains("waiting for this work");
  }

  @Test
  void sequentialLeaderAndRouter() {
    model.will(text("Draft."), text("Final."));
    assertThat(agent.ok("%%team sequential ann bob\nWrite").fromTheEnd(2).text())
        .isEqualTo("Answer\n  Final.");
    assertThat(told(model.request(-1))).contains("ann answered:\nDraft.");

    model.will(call("bob", "task", "Check"), text("Checked."), text("Led."));
    assertThat(agent.ok("%%team leader ann bob\nLead").fromTheEnd(2).text()).contains("Led.");
    assertThat(model.requests()).map(TeamCellsTest::who).endsWith("ann", "bob", "ann");

    model.will(text("我选小王。"), text("Routed."));
    agent.ok("%%team router ann 小王\nRoute");
    assertThat(who(model.request(-1))).isEqualTo("小王");

    model.will(text("Not ann; bob."));
    assertThat(agent.error("%%team router ann bob\nRoute")).contains("exactly one");

    int asked = model.requests().size();
    assertThat(agent.error("%%team leadr ann bob\nGo")).contains("leader");
    assertThat(agent.error("%%team router ann bo\nGo")).contains("bob");
    assertThat(agent.error("%%team leader ann\nGo")).contains("2 to");
    assertThat(model.requests()).hasSize(asked);
  }

  @Test
  void consensusEndsOnAgreementOrAfterThreeRoundsAndReplays() {
    model.otherwise(
        request ->
            text(told(request).contains("team answered") ? "AGREE: bob" : who(request) + "'s tea"));
    String cell = "%%team consensus ann bob\nDrink?";
    Ran agreed = agent.ok("%record r.jsonl\n" + cell);
    assertThat(agreed.fromTheEnd(2).text()).isEqualTo("Answer\n  bob's tea");
    assertThat(model.requests()).hasSize(4);
    model.otherwise(request -> text("AGREE: not " + who(request)));
    assertThat(agent.ok(cell).text()).contains("No consensus");
    assertThat(model.requests()).hasSize(4 + 6);

    Notebook later = keyless();
    define(later);
    assertThat(later.ok("%replay r.jsonl --strict\n" + cell).fromTheEnd(2))
        .isEqualTo(agreed.fromTheEnd(2));
  }

  @Test
  void aTeamsCellRewindsAsOne() {
    agent.ok("%workspace --temp");
    for (int i = 0; i < 2; i++) {
      model.will(bash("echo x >> log"), text("Done."));
      agent.ok("%%team sequential ann bob\nGo", "a");
    }
    assertThat(model.sent("user")).hasSize(1);
    assertThat(agent.ok("!echo lines=$(grep -c x log)").text()).contains("lines=1");
  }

  @Test
  void theNotebooksOwnAgentIsAlwaysToldOfADirectCall() {
    assertThat(toldOfADirectCall("%%team parallel ann bob\nGo"))
        .containsExactly(false, false, true);
    assertThat(toldOfADirectCall("%agent --as ann Go")).containsExactly(true, true);
    agent.ok("!echo for-all\n%%team parallel ann bob\nGo");
    assertThat(told(model.request(-2))).contains("for-all");
    assertThat(told(model.request(-1))).contains("for-all");
  }

  @Test
  void toolsAndAgentsShareOneNamespace() {
    agent.ok("%agent --tools read-only,bob Go");
    assertThat(model.toolsOffered()).contains("bob", "grep").doesNotContain("bash");

    assertThat(agent.ok("%%agent --define calculator --tools calculator\nAdd").text())
        .contains("means the agent");
    model.will(
        call("calculator", "task", "Add"), call("calculator", "expression", "6*7"), text("Done."));
    agent.ok("%%team leader ann calculator\nGo");
    assertThat(model.sent("tool", -2)).containsExactly("42");
    assertThat(model.sent("tool")).containsExactly("Done.");

    model.will(call("agent_" + Integer.toHexString('小' * 31 + '王'), "task", "Hi"));
    agent.ok("%%agent --define boss --tools 小王\nLead");
    assertThat(agent.ok("%%compare boss --check \"called 小王\"\nGo").text()).contains("1/1 (100%)");
  }

  @Test
  void parallelMembersLoseNoEditOfOneFile() {
    String before =
        Stream.of("ann", "bob")
            .flatMap(TeamCellsTest::linesOf)
            .map(name -> name + "=no\n")
            .collect(Collectors.joining());
    write("list", before);
    model.otherwise(
        request ->
            endsWithAResult(request)
                ? text("Done.")
                : together(
                    linesOf(who(request))
                        .map(
                            name ->
                                call(
                                    "edit_file",
                                    "path",
                                    "list",
                                    "old_str",
                                    name + "=no",
                                    "new_str",
                                    name + "=yes"))
                        .toArray(Served[]::new)));
    agent.ok("%%team parallel ann bob\nGo");
    assertThat(read("list")).isEqualTo(before.replace("=no", "=yes"));
  }

  private static Stream<String> linesOf(String member) {
    return IntStream.range(0, 40).mapToObj(i -> member + i);
  }

  /** Whether each request of this cell, and then of a plain task, tells of an earlier command. */
  private Stream<Boolean> toldOfADirectCall(String cell) {
    agent.ok("%reset\n!echo marker");
    int before = model.requests().size();
    agent.ok(cell);
    agent.ok("And you?");
    return model.requests().stream().skip(before).map(request -> told(request).contains("marker"));
  }

  private static void define(Notebook notebook) {
    for (String name : List.of("ann", "bob", "小王")) {
      notebook.ok("%%agent --define " + name + "\nYou are " + name);
    }
  }

  private static String who(JsonNode request) {
    return systemPrompt(request).replaceFirst("(?s).*You are ", "");
  }

  private static String told(JsonNode request) {
    return textOf(lastMessage(request));
  }
}
