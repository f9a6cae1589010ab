package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScoresTest extends NotebookFixture {
  private static final String COMPARE =
      "%%compare scripted --cases cases.jsonl --check \"equals {{want}}\"";

  @Test
  void aCasesValuesArriveAsWrittenAndAFailureShowsThem() throws IOException {
    cases("{'q':12345678.5,'want':0.00050}", "{'q':[1e3,0.0000001],'want':1}");
    String shown = start("A.ipynb").run(COMPARE + "\n{{q}}");
    assertThat(model.sent())
        .containsExactlyInAnyOrder(List.of("12345678.5"), List.of("[1e3,0.0000001]"));
    assertThat(shown).contains("equals 0.00050 · The answer was “OK”.");
  }

  @Test
  void anErrorIsNoFailureAndCanBeRunAgainAlone() throws IOException {
    cases("{'q':'a','want':'OK'}", "{'q':'b','want':'OK'}", "{'q':'c','want':'no'}");
    Notebook notebook = start("A.ipynb");
    model.otherwise(sent -> sent.contains("b") ? null : says("OK"));
    assertThat(notebook.run(COMPARE + "\n{{q}}")).contains("1/2 (50%)", "Errors, not counted: 1");

    model.otherwise(sent -> says("OK")).sent().clear();
    assertThat(notebook.run(COMPARE + " --retry\n{{q}}"))
        .contains("2/3 (67%)")
        .doesNotContain("Errors");
    notebook.run(COMPARE + " --retry\n{{q}}");
    assertThat(model.sent()).containsExactly(List.of("b"));
  }

  @Test
  void ifNoRunReachesTheModelTheCellFailsButTheStepLimitCounts() {
    Notebook notebook = start("A.ipynb");
    model.otherwise(sent -> null);
    assertThatThrownBy(() -> notebook.run("%%compare scripted\nHi")).hasMessageContaining("401");
    model.otherwise(sent -> calls("ls", "{}"));
    assertThat(notebook.run("%%compare scripted --max-steps 1\nHi")).contains("0/1 (0%)");
  }

  @Test
  void aJudgesSlipIsMendedOrAskedAgainAndNeverAFailure() {
    Notebook notebook = start("A.ipynb");
    notebook.run("Hi");
    model.will(says("{'reason': 'Fine.', 'passed': True}"), says("No doubt it is."), says("Yes."));
    assertThat(notebook.run("%check judge It is kind\n%check judge It is short"))
        .containsSubsequence("Passed", "Passed");
    assertThatThrownBy(() -> notebook.run("%%compare scripted --check \"judge It is kind\"\nHi"))
        .hasMessageContaining("not a verdict");
  }

  @Test
  void aRetryAfterAChangeRunsEverything() {
    Notebook notebook = start("A.ipynb");
    notebook.run("%set lang fr\n%%compare scripted\nIn {{lang}}");
    assertThat(notebook.run("%set lang de\n%%compare scripted --retry\nIn {{lang}}"))
        .contains("all of it runs");
  }

  @Test
  void aTableThatHoldsTheCasesIsHiddenHoweverTheyAreGiven() throws IOException {
    cases("{'q':'Look.','want':4711}");
    Files.writeString(folder.resolve("copy.csv"), "id,q,want\n1,Look.,4711\n");
    Files.writeString(folder.resolve("data.csv"), "q,want\nOther,1234\n");
    model.will(calls("bash", "{'command':'cat *.csv'}"));
    start("A.ipynb").run(COMPARE + "\n{{q}}");
    assertThat(String.join("", lastSent())).contains("1234").doesNotContain("4711");
  }

  @Test
  void oneMissFailsAnExactComparison() throws IOException {
    cases("{'q':'a','want':'OK'}");
    start("A.ipynb").run("%record r.jsonl\n" + COMPARE + "\n{{q}}");
    cases("{'q':'a','want':'OK'}", "{'q':'b','want':'OK'}");
    assertThatThrownBy(
            () -> start("A.ipynb").run("%replay r.jsonl --exact\n" + COMPARE + "\n{{q}}"))
        .hasMessageContaining("the prompt differs");
  }

  @Test
  void aCheckAfterAComparisonSaysWhatItLooksAt() {
    Notebook notebook = start("A.ipynb");
    notebook.run("Hi");
    notebook.run("%%compare scripted\nHi");
    assertThat(notebook.run("%check contains OK")).contains("before the comparison");
    notebook.run("Hi");
    assertThat(notebook.run("%check contains OK")).doesNotContain("before the comparison");
  }

  @Test
  void aCutResultInAVariableIsNamed() {
    Notebook notebook = start("A.ipynb");
    assertThat(notebook.run("%tool --into a bash command=\"seq 9000\"")).contains("lacks a part");
    assertThat(notebook.run("%tool --into a bash command=\"seq 9\""))
        .doesNotContain("lacks a part");
  }

  private void cases(String... rows) throws IOException {
    Files.writeString(folder.resolve("cases.jsonl"), String.join("\n", rows).replace('\'', '"'));
  }

  @Test
  void aTaskCanShowThatANumberIsAVersion() {
    Notebook notebook = start("A.ipynb");
    model.otherwise(sent -> says("3.10"));

    notebook.ok("What does it cost?");
    notebook.ok("%check contains 3.1\n%check equals 3.1");
    notebook.ok("Which version is it?");
    notebook.ok("%check not contains 3.1\n%check not equals 3.1\n%check equals 3.10");
  }
}
