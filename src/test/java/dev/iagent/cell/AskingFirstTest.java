package dev.iagent.cell;

import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.object;
import static dev.iagent.agent.Served.together;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Served;
import dev.iagent.util.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** When the agent asks first, and what counts as an answer. Commands touch only scratch folders. */
class AskingFirstTest extends KernelFixture {
  @Test
  void withNobodyToAskTheCallIsRefused() throws IOException {
    makeFolders("a");
    model.will(removing("a"), call("user_input", "question", "Which?"));
    assertThat(agent.ok("Tidy up.").prompts()).isEmpty();
    assertThat(file("a")).exists();
    assertThat(model.sent("tool"))
        .satisfiesExactly(
            refused -> assertThat(refused).contains("setting approval"),
            question -> assertThat(question).contains("allow_stdin"));

    model.will(removing("a"));
    agent.ok("%config approval=never\nTidy up.");
    assertThat(file("a")).doesNotExist();
  }

  @Test
  void alwaysShowsTheDiffFirstAndSparesReadsAndTheUser() {
    agent.ok("%config approval=always\n!echo old > a.txt; mkdir b; rm -rf b");
    model.will(
        together(
            call("read_file", "path", "a.txt"),
            call("edit_file", "path", "a.txt", "old_str", "old", "new_str", "new")));
    Ran asked =
        agent.send("Edit.").until(ran -> !ran.prompts().isEmpty() && ran.text().contains("+ new"));
    assertThat(asked.text()).contains("- old");
    assertThat(read("a.txt")).isEqualTo("old\n");
    assertThat(asked.interrupt().error()).contains("interrupted");
    assertThat(read("a.txt")).isEqualTo("old\n");
  }

  @Test
  void theUsersOwnRuinousCommandIsAskedAboutWithoutASandbox() {
    write(home.resolve("precious"), "");
    Ran ran = agent.attempt("%config sandbox=off\n!rm -rf " + home, null, List.of("no"));
    assertThat(ran.prompts()).hasSize(1);
    assertThat(home.resolve("precious")).exists();
  }

  @Test
  void recordedAnswersStandInWhereNobodyCanBeAsked() throws IOException {
    model.will(
        together(
            removing("a"),
            removing("b"),
            call("user_input", "question", "Name?", "default_value", "Ada")));
    agent.answering("%record r.jsonl\nTidy up.", "no", "yes", "");
    assertThat(model.sent("tool").get(2)).isEqualTo("Ada");
    makeFolders("a", "b");
    Ran replayed = keyless().ok("%replay r.jsonl --strict\nTidy up.");
    assertThat(replayed.count("recorded answer")).isEqualTo(3);
    assertThat(replayed.text()).doesNotContain("differs");
    assertThat(existing("a", "b")).containsExactly("a");
  }

  @Test
  void aStepRunsOnlyOnAClearAnswerAndItsCardSaysWhatRan() {
    model.will(together(timed("touch a"), timed("touch b"), timed("touch c")));
    String[] answers = {
      "go back",
      "yes but not a",
      "stop using bash",
      "继续之前等一下",
      "提示：用 \"Ｂ\"",
      "edit command='touch d'",
      "go on"
    };
    Ran stepped = agent.answering("%agent --step Write", answers);
    assertThat(stepped.prompts()).hasSameSizeAs(answers);
    assertThat(model.sent("tool").get(0)).endsWith("hint: 用 \"Ｂ\"");
    assertThat(existing("a", "b", "c", "d")).containsExactly("c", "d");
    assertThat(stepped.text()).contains("▸ bash  touch d").doesNotContain("touch b");

    model.will(together(removing("c"), removing("d")));
    Ran asked =
        agent
            .send("Tidy up.")
            .until(ran -> !ran.prompts().isEmpty() && ran.text().contains("asks first"));
    assertThat(asked.prompts().toString()).contains("Allow bash rm -rf c?");
    assertThat(asked.text()).contains("rm -rf c  waiting", "rm -rf d  waiting");
  }

  @Test
  void aRecordedAnswerKeepsTheEffectThatItHad() throws IOException {
    model.will(together(removing("a"), removing("b"), removing("c")));
    List<String> answers = List.of("", "hm", "no need", "", "yep", "go back", "hint keep it");
    agent.attempt("%record r.jsonl\n%agent --step Tidy up.", "cell", answers).ok();
    agent.ok("%record off");
    assertThat(leftByAReplay()).containsExactly("a", "c");

    // Older recordings hold answers as typed: a step read one word, and all but a plain yes
    // refused.
    List<String> typed = List.of("go back", "yes", "", "yes, always", "", "yep");
    List<String> lines =
        new ArrayList<>(
            read("r.jsonl").lines().filter(line -> !type(line).equals("answer")).toList());
    int after = lines.stream().map(AskingFirstTest::type).toList().indexOf("reply") + 1;
    for (int i = 0; i < typed.size(); i++) {
      lines.add(
          after + i,
          object("type", "answer", "turn", 1, "call", i / 2 + 1, "text", typed.get(i)).toString());
    }
    Files.write(file("r.jsonl"), lines);
    assertThat(leftByAReplay()).containsExactly("b", "c");
  }

  private List<String> leftByAReplay() throws IOException {
    makeFolders("a", "b", "c");
    agent.ok("%replay r.jsonl\n%agent --step Tidy up.", "cell");
    return existing("a", "b", "c");
  }

  private static String type(String line) {
    return Json.parseOrMissing(line).path("type").asText();
  }

  private static Served removing(String name) {
    return timed("rm -rf " + name);
  }

  /** The command is not the first argument, and a card must still show it. */
  private static Served timed(String command) {
    return call("bash", "timeout", 30, "command", command);
  }
}
