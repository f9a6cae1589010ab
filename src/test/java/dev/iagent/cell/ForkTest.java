package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForkTest extends NotebookFixture {
  private Notebook notebook;

  @BeforeEach
  void startNotebook() {
    notebook = start("a.ipynb");
  }

  private static Message.Assistant writes(String path, String content) {
    return calls("write_file", "{'path': '%s', 'content': '%s'}".formatted(path, content));
  }

  private static Message.Assistant runs(String command) {
    return calls("bash", "{'command': '%s'}".formatted(command));
  }

  /** Three calls, and then the answer at step 4. */
  private void runTask() {
    model.will(
        writes("a.txt", "one"),
        runs("echo two > a.txt; mkdir d; echo b > d/b.txt"),
        runs("rm a.txt; echo sent >> mail"),
        says("Old."));
    notebook.ok("Work.", "task");
  }

  /** What a command prints as the first call of a fork. */
  private String seenBy(String fork, String command) {
    model.will(runs(command), says("New."));
    notebook.ok(fork);
    List<String> sent = lastSent();
    return sent.get(sent.size() - 1).replace("\n", " ").strip();
  }

  private String filesIn(String fork) {
    return seenBy(fork, "grep -r --exclude-dir=.iagent . | sort; echo .");
  }

  private Map<String, String> files() throws IOException {
    var found = new TreeMap<String, String>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.filter(Files::isRegularFile).toList()) {
        if (!file.startsWith(folder.resolve(".iagent"))) {
          found.put(folder.relativize(file).toString(), Files.readString(file).strip());
        }
      }
    }
    return found;
  }

  private void edit(String name, String text) throws IOException, InterruptedException {
    Thread.sleep(20); // The file system's clock is coarser than Java's.
    Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aForkHasTheFilesAndTheConversationOfItsStepAndLeavesTheNotebookAlone() throws IOException {
    runTask();
    List<String> third = model.sent().get(2);

    assertThat(filesIn("%fork 3")).isEqualTo("a.txt:two d/b.txt:b .");
    assertThat(model.sent()).hasSize(6).element(4).isEqualTo(third);
    assertThat(filesIn("%fork 1")).isEqualTo(".");
    assertThat(filesIn("%fork 2")).isEqualTo("a.txt:one .");
    assertThat(filesIn("%fork 4")).isEqualTo("d/b.txt:b mail:sent .");
    assertThat(files()).isEqualTo(Map.of("d/b.txt", "b", "mail", "sent"));
    assertThat(past(notebook)).contains("Old.").doesNotContain("New.");
  }

  @Test
  void itsStepsAreNumberedOnAndItsChecksSeeTheWholeRun() {
    runTask();
    Ran fork =
        notebook.ok(
            "%fork 3 --check 'called write_file' --check 'max-steps 2' --check 'file a.txt'");

    assertThat(fork.text())
        .contains("Step 3/", "called write_file", "took 3 steps")
        .doesNotContain("Step 1/");
  }

  @Test
  void itsLimitOfStepsWinsOverTheTasksOwn() {
    model.will(writes("a", "1"), writes("a", "2"), writes("a", "3"));
    notebook.error("%agent --max-steps 1 Work.");

    assertThat(notebook.ok("%fork 1 --max-steps 3").text()).contains("Step 3/3");
  }

  @Test
  void aResultStandsInForACallThatDoesNotRun() {
    runTask();

    assertThat(filesIn("%fork 3 --result 'Disk full.' --hint 'Be careful.'"))
        .isEqualTo("a.txt:two d/b.txt:b .");
    assertThat(model.sent().get(4)).endsWith("", "Disk full.", "Be careful.");
    assertThat(notebook.error("%fork 4 --result x")).contains("made no call");
  }

  @Test
  void ofSeveralCallsOneCanBeGivenAnotherResult() {
    model.will(
        calls(
            "calculator",
            "{'expression': '1+1'}",
            "write_file",
            "{'path': 'a', 'content': 'kept'}"),
        calls("bash", "{'command': 'touch b'}", "bash", "{'command': 'touch c'}"));
    notebook.ok("Work.");

    assertThat(notebook.error("%fork 1 --result 3"))
        .contains("2 calls: calculator, write_file", "--call");
    assertThat(filesIn("%fork 1 --call 1 --result 3")).isEqualTo("a:kept .");
    assertThat(lastSent()).contains("3");
    assertThat(filesIn("%fork 1 --call 2 --result No.")).isEqualTo(".");
    assertThat(lastSent()).containsSequence("2", "No.");
    assertThat(notebook.error("%fork 2 --call 1 --result x")).contains("both changed");
    assertThat(seenBy("%fork 2 --result x --result y", "ls")).isEqualTo("a");
  }

  @Test
  void itHasTheNotesAndTheToDoListOfItsStep() {
    model.will(
        calls("record_note", "{'content': 'early'}", "todo_write", "{'todos': ['first']}"),
        calls(
            "record_note",
            "{'content': 'late'}",
            "todo_write",
            "{'todos': ['second']}",
            "forget_note",
            "{'id': 1}"));
    notebook.ok("Work.");
    notebook.ok("%note mine");

    model.will(
        calls("recall_notes", "{}", "todo_read", "{}", "record_note", "{'content': 'forked'}"));
    notebook.ok("%fork 2");
    List<String> sent = lastSent();
    assertThat(sent.get(sent.size() - 3)).contains("early").doesNotContain("late", "mine");
    assertThat(sent.get(sent.size() - 2)).isEqualTo("[pending] first");
    assertThat(notebook.ok("%note").text())
        .contains("late", "mine")
        .doesNotContain("forked", "early");

    notebook.ok("%fork --apply");
    assertThat(notebook.ok("%note").text())
        .contains("early", "mine", "forked")
        .doesNotContain("late");
  }

  @Test
  void laterWorkIsTakenBackAndWhatCannotBeIsNamed() throws Exception {
    edit("data.txt", "before");
    Thread.sleep(20);
    runTask();
    notebook.ok("!echo later > d/b.txt");
    notebook.ok("%undo\n%undo");
    edit("data.txt", "edited");
    edit("new.txt", "mine");

    assertThat(filesIn("%fork 4")).isEqualTo("d/b.txt:b data.txt:before mail:sent .");

    model.will(calls("read_file", "{'path': 'data.txt'}"));
    notebook.ok("Only read.");
    edit("data.txt", "again");
    assertThat(notebook.ok("%fork 2").text()).contains("(no copy was kept): data.txt");
  }

  @Test
  void aLargeFileIsNamedOnlyIfItHasChangedAndOneThatAForkMadeCanBeApplied() throws IOException {
    model.will(runs("head -c 11000000 /dev/zero > big"), runs("echo x >> big"));
    notebook.ok("Work.");

    assertThat(notebook.ok("%fork 2").text()).contains("(no copy was kept): big");
    model.will(runs("head -c 12000000 /dev/zero > other"));
    assertThat(notebook.ok("%fork 3").text()).doesNotContain("Could not be taken back");
    notebook.ok("%fork --apply");
    assertThat(folder.resolve("other")).hasSize(12_000_000);
  }

  @Test
  void applyingMakesItTheNotebooksOwnAndUndoTakesTheFilesBack() throws Exception {
    notebook.ok("Earlier.", "earlier");
    runTask();
    notebook.ok("Later.", "later");
    edit("mine.txt", "mine");
    Map<String, String> before = files();

    model.will(writes("c.txt", "new"), says("New."));
    assertThat(notebook.ok("%fork 2 --run 2 --apply --check 'contains New'").text())
        .contains("1 later turn");
    assertThat(files()).isEqualTo(Map.of("a.txt", "one", "c.txt", "new", "mine.txt", "mine"));
    notebook.ok("%check equals New.\n%check called write_file\n%check not called bash");
    assertThat(past(notebook))
        .contains("Earlier.", "Work.", "New.")
        .doesNotContain("Old.", "Later.");

    notebook.ok("%undo");
    assertThat(files()).isEqualTo(before);
    notebook.ok("Work.", "task");
    assertThat(lastSent()).doesNotContain("New.");
  }

  @Test
  void aCellThatIsRunAgainForksTheSameTask() {
    runTask();
    notebook.ok("%fork 2 --hint First. --apply", "fork");
    notebook.ok("%fork 3 --hint Second. --apply", "fork");

    assertThat(lastSent()).contains("Second.").doesNotContain("First.");
    notebook.ok("Another task.");
    assertThat(notebook.error("%fork --apply")).contains("no fork since");
    notebook.ok("%fork 1", "fork");
    assertThat(lastSent()).endsWith("Another task.");
  }

  @Test
  void aForkThatFailsItsCheckIsNotApplied() throws IOException {
    runTask();
    assertThat(notebook.ok("%fork 1 --apply --check 'contains 391'").text())
        .contains("not applied");

    assertThat(files()).containsKey("mail");
  }

  @Test
  void aForkThatWasAppliedIsTheLastTaskUntilAnotherRuns() {
    runTask();
    notebook.ok("%fork 2");
    notebook.ok("Later.");

    assertThat(notebook.ok("%fork --apply --run 2\n%fork 1").text()).contains("fork of run 2");
    assertThat(notebook.ok("%agent Last.\n%fork 1").text()).contains("fork of run 5");
  }

  @Test
  void aForkCanBeForked() {
    runTask();
    model.will(writes("c.txt", "new"), writes("c.txt", "newer"), says("New."));
    notebook.ok("%fork 2 --hint First.");

    assertThat(filesIn("%fork 3 --run 2")).isEqualTo("a.txt:one c.txt:new .");
    assertThat(lastSent()).contains("First.");
    assertThat(filesIn("%fork 1 --run 2")).isEqualTo(".");
    assertThat(filesIn("%fork 3")).isEqualTo("a.txt:two d/b.txt:b .");
  }

  @Test
  void noPathInTheConversationLeadsToTheRealWorkspace() {
    model.will(runs("pwd"));
    notebook.ok("Work.");
    String real = lastSent().get(2).strip();

    String copy = seenBy("%fork 2 --apply", "pwd");
    assertThat(lastSent().get(2).strip()).isEqualTo(copy).isNotEqualTo(real);
    assertThat(String.join(" ", past(notebook))).contains(real).doesNotContain(copy);
  }

  @Test
  void forksAreRecordedAndReplayedEachByItsOwnChange() {
    notebook.ok("%record " + home.resolve("r.jsonl"));
    runTask();
    model.will(says("Plain."), says("Hinted."), says("Given."));
    List<String> forks = List.of("%fork 2", "%fork 2 --hint Look.", "%fork 2 --result No.");
    forks.forEach(notebook::ok);

    try (var reader =
        new Notebook(folder, Map.of("HOME", home.toString(), "PATH", System.getenv("PATH")))) {
      reader.ok("%workspace --temp\n%replay " + home.resolve("r.jsonl"));
      reader.ok("Work.");
      assertThat(reader.ok(forks.get(2)).text()).contains("Given.");
      assertThat(reader.ok(forks.get(1)).text()).contains("Hinted.");
      assertThat(reader.ok(forks.get(0)).text()).contains("Plain.");
      assertThat(reader.error("%fork 2 --hint Other.")).contains("has no reply");
      assertThat(reader.error("%fork 3")).contains("has no reply");
      assertThat(reader.answering("%fork 3 --model human", "Mine.").text())
          .contains("Mine.", "user: Work.");
      reader.ok("%replay off");
      assertThat(reader.error("%fork 3")).contains("%model");
    }
  }

  @Test
  void aSummaryIsNotPaidForAgain() {
    notebook.ok("%config context_window=4000");
    model.will(runs("seq -s x 1500"), runs("seq -s y 1500"));
    assertThat(notebook.ok("%agent --tools bash Work.").count("Summarised")).isPositive();
    List<String> last = lastSent();
    int asked = model.sent().size();

    notebook.ok("%fork 3");
    assertThat(model.sent()).hasSize(asked + 1);
    assertThat(lastSent()).isEqualTo(last);
  }

  @Test
  void aTaskOfACellsCodeHasItsStepsToo() {
    model.will(runs("echo 1 > a"), writes("a", "2"), runs("echo 3 > a"));
    notebook.ok("%%python\nfrom iagent import agent\nagent('Work.')");

    assertThat(filesIn("%fork 2")).isEqualTo("a:1 .");
    assertThat(filesIn("%fork 3")).isEqualTo("a:2 .");
  }

  @Test
  void whatCannotBeForkedSaysWhy() {
    assertThat(notebook.error("%fork 1")).contains("no task");
    assertThat(notebook.error("%fork --apply")).contains("no fork");
    runTask();
    assertThat(notebook.error("%fork 5")).contains("4 steps, and no step 5");
    assertThat(notebook.error("%fork 0")).contains("no step 0");
    assertThat(notebook.error("%fork two")).contains("number of a step");
    assertThat(notebook.error("%fork 1 --run 9")).contains("no run 9");
    assertThat(notebook.error("%fork all --apply")).contains("does not go with");
    notebook.ok("%agent --define a A\n");
    notebook.ok("%agent --define b B\n");
    notebook.ok("%%team sequential a b\nGo.");
    assertThat(notebook.error("%fork 1")).contains("team");

    notebook.ok("%workspace --temp");
    assertThat(notebook.error("%fork 1 --run 1")).contains("has been left");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void afterAnyChangesEachStepGetsItsOwnFiles(int seed) throws IOException {
    var random = new Random(seed);
    Map<String, String> files = new TreeMap<>();
    List<String> expected = new ArrayList<>();
    for (int step = 1; step <= 10; step++) {
      expected.add(
          files.entrySet().stream()
                  .map(file -> file.getKey() + ":" + file.getValue() + " ")
                  .collect(Collectors.joining())
              + ".");
      String path = List.of("a", "b", "d/c", "d/e/f").get(random.nextInt(4));
      switch (random.nextInt(4)) {
        case 0 -> {
          model.will(runs("rm -f " + path));
          files.remove(path);
        }
        case 1 -> {
          model.will(runs("mkdir -p d/e; echo " + step + " > " + path));
          files.put(path, "" + step);
        }
        default -> {
          model.will(writes(path, "" + step));
          files.put(path, "" + step);
        }
      }
    }
    notebook.ok("%config guard_rails=off\n%agent Work.");
    Map<String, String> before = files();

    for (int step = 1; step <= 10; step++) {
      assertThat(filesIn("%fork " + step)).as("step " + step).isEqualTo(expected.get(step - 1));
    }
    assertThat(files()).isEqualTo(before);
  }

  @Test
  void neitherALinkNorTheUntilCommandLeadsOutOfTheCopy() throws IOException {
    Path real = folder.toRealPath();
    notebook.ok("%config sandbox=off");
    model.will(
        runs("echo 1 > a; mkdir d; ln -s $PWD/a d/gone; ln -s $PWD/a kept"), runs("rm d/gone"));
    notebook.ok("%agent --until 'echo x >> " + real + "/count' Work.");
    Map<String, String> before = files();

    assertThat(seenBy("%fork 2", "echo 2 >> d/gone; echo 3 >> kept; cat a")).isEqualTo("1 2 3");
    notebook.ok("%fork 3 --run 2");
    assertThat(files()).isEqualTo(before);
    seenBy("%fork 3 --apply", "ln -s $PWD/a new");
    assertThat(Files.readSymbolicLink(folder.resolve("new"))).isEqualTo(real.resolve("a"));
  }

  @Test
  void applyingKeepsTheUsersOwnWorkAndTakesBackEveryLaterTask() throws IOException {
    notebook.ok("%agent --define other Other\n");
    runTask();
    notebook.ok("!mkdir mine; echo mine > mine/x");
    model.will(writes("later", "1"), calls("record_note", "{'content': 'later'}"));
    notebook.ok("%agent --as other Later.");

    assertThat(notebook.ok("%fork 2 --run 1 --apply").text()).contains("1 later turn");
    assertThat(files()).isEqualTo(Map.of("a.txt", "one", "mine/x", "mine"));
    assertThat(notebook.ok("%note").text()).doesNotContain("later");
    notebook.ok("%agent --as other Again.");
    assertThat(lastSent()).doesNotContain("Later.");
  }

  @Test
  void anAgentThatIsCalledAsAToolRemembersWhatItDidBeforeThatStep() {
    notebook.ok("%agent --define aide Aide\n");
    notebook.ok("%agent --as aide Zero.");
    model.will(asksAide("One."), says("OK"), asksAide("Two."), says("OK"), says("Old."));
    notebook.ok("%agent --tools aide Work.", "task");

    assertThat(toldToAide("%fork 1")).containsExactly("Zero.", "New.");
    assertThat(toldToAide("%fork 2 --result Skipped.")).containsExactly("Zero.", "One.", "New.");
    assertThat(toldToAide("%fork 2")).containsExactly("Zero.", "One.", "New.");
    assertThat(toldToAide("%fork 3 --run 5 --apply"))
        .containsExactly("Zero.", "One.", "New.", "New.");
    notebook.ok("%agent --as aide Last.");
    assertThat(lastSent()).containsExactly("Zero.", "One.", "New.", "New.", "Last.");
  }

  private static Message.Assistant asksAide(String task) {
    return calls("aide", "{'task': '%s'}".formatted(task));
  }

  private List<String> toldToAide(String fork) {
    model.will(asksAide("New."), says("OK"), says("Done."));
    notebook.ok(fork);
    return model.sent().get(model.sent().size() - 2).stream()
        .filter(text -> !text.equals("OK"))
        .toList();
  }

  @Test
  void anAppliedForkLeavesNothingBehindWhenItIsReplacedOrRewound() {
    notebook.ok("%workspace --temp");
    model.will(calls("record_note", "{'content': 'original'}"));
    notebook.ok("Work.", "task");
    model.will(writes("later", "1"));
    notebook.ok("Later.", "later");
    for (String note : List.of("alpha", "beta")) {
      model.will(calls("record_note", "{'content': '" + note + "'}"));
      notebook.ok("%fork 1 --run 1 --apply");
    }
    assertThat(notebook.ok("%note").text()).contains("beta").doesNotContain("alpha", "original");

    notebook.ok("Later.", "later");
    notebook.ok("Work.", "task");
    assertThat(notebook.ok("%note").text()).doesNotContain("beta", "alpha", "original");
    assertThat(notebook.ok("!ls").text()).doesNotContain("later");
  }

  @Test
  void anEarlierTurnWithAFullPathStaysATurnOfItsOwn() throws IOException {
    model.will(writes(folder.toRealPath() + "/a", "1"));
    notebook.ok("Earlier.", "earlier");
    notebook.ok("Work.", "task");

    assertThat(notebook.ok("%fork 1 --apply").text()).doesNotContain("later turn");
    notebook.ok("Work.", "task");
    assertThat(lastSent()).startsWith("Earlier.");
  }

  @Test
  void theTasksVariableGetsTheAnswerOfTheForkThatIsApplied() {
    model.will(says("Old."), says("New."));
    notebook.ok("%agent --into v Work.");
    notebook.ok("%fork 1 --apply");

    notebook.ok("Say {{v}}");
    assertThat(lastSent()).endsWith("Say New.");
  }
}
