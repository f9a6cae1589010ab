package dev.iagent.cell;

import static dev.iagent.agent.FakeServer.systemPrompt;
import static dev.iagent.agent.Served.call;
import static dev.iagent.agent.Served.object;
import static dev.iagent.agent.Served.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Served;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guard rails for a small model, which replies with one JSON object at a time. */
class SmallModelTest extends KernelFixture {
  private Notebook small;

  @BeforeEach
  void startASmallModel() {
    var variables = new HashMap<>(model.variables());
    variables.put("IAGENT_GUARD_RAILS", "strict");
    small = start(variables);
  }

  @Test
  void itMakesOneCallAtATime() {
    model.will(
        writes("hello.py", "print(6 * 7)"),
        turn("bash", "command", "python3 hello.py"),
        answers("它打印了 **42**。"));
    Ran ran = small.ok("Write hello.py and run it.");
    assertThat(ran.html()).contains("<b>42</b>", "Each of your replies");
    assertThat(ran.text()).contains("Use bash.", "--tools all");

    assertThat(model.requests()).hasSize(3);
    assertThat(model.request(0).has("tools")).isFalse();
    assertThat(systemPrompt(model.request(0))).hasSizeLessThan(2000);
    // Only a reminder at the end is not sent again, so the server's cache holds.
    assertThat(firstMessages(2, 3)).isEqualTo(firstMessages(1, 3));
    assertThat(firstMessages(1, 1)).isEqualTo(firstMessages(0, 1));
    assertThat(model.sent("user", 1).get(1)).startsWith(model.sent("user", 2).get(1));
    assertThat(model.lastSent("user")).contains("42\n", "Write hello.py and");
    assertThat(readable(2)).containsExactly("hello.py");

    small.ok("%config guard_rails=on\nAnd with any other model?");
    assertThat(model.lastSent("assistant")).isEqualTo("它打印了 **42**。");
    assertThat(model.sent("tool")).hasSize(2);
  }

  @Test
  void anAnswerIsShownAsItComesAndNeverAsJson() {
    String whole =
        json("final_answer", "answer", "First half 好, second half").replace("好", "\\u597d");
    int cut = whole.indexOf("597d");
    model.will(text(whole.substring(0, cut)).held(hold, whole.substring(cut)));
    Ran ran = small.send("Talk.").until(shown -> shown.text().contains("First half"));
    assertThat(ran.text()).doesNotContain("{");
    hold.countDown();
    assertThat(ran.ok().text()).contains("First half 好, second half");
  }

  @Test
  void aReplyThatIsCutShortRunsNothing() {
    model.will(
        cut(json("write_file", "path", "a.txt", "content", "abc"), 2),
        cut(json("final_answer", "answer", "So far so good"), 8));
    assertThat(small.ok("Write.").text()).contains("So far so", "cut short");
    assertThat(file("a.txt")).doesNotExist();
    assertThat(model.lastSent("user")).contains("token limit");
  }

  @Test
  void itGetsAFewToolsAndThoseThatAreAskedFor() {
    small.ok("Write a Python script.");
    Set<String> usual = new HashSet<>(choices(model.request(-1)).keySet());
    assertThat(usual).hasSizeLessThanOrEqualTo(8).contains("bash", "write_file", "final_answer");
    small.ok("%%python\n@tool\ndef final_answer(x: int) -> int:\n    'Doubles.'\n    return 2 * x");
    small.ok("Call todo_write.");
    usual.addAll(List.of("todo_write", "final_answer_"));
    assertThat(choices(model.request(-1))).containsOnlyKeys(usual);
    assertThat(small.ok("%agent --tools all Go").text()).doesNotContain("--tools all");
    assertThat(choices(model.request(-1))).containsKeys("web_search", "glob");
    small.ok("%agent --tools none Go");
    assertThat(model.request(-1).has("response_format")).isFalse();
  }

  @Test
  void aRecordingMayCallAToolThatItIsNotToldOf() {
    model.will(call("glob", "pattern", "*.jsonl"));
    agent.ok("%record r.jsonl\nFind.");
    assertThat(small.ok("%replay r.jsonl --strict\nFind.").text()).doesNotContain("✕", "differs");
  }

  @Test
  void namedFilesAreReadFirstAndUnreadOnesAreNotOverwritten() {
    write("名单.txt", "Ada\n");
    write("big.txt", "x\n".repeat(5000));
    write("keep.txt", "precious\n");
    Served overwrite = writes("./keep.txt", "new\n");
    model.will(overwrite, answers("Left.")).willRepeat(3, overwrite);
    Ran ran = small.ok("看看名单.txt和 big.txt。");
    assertThat(model.sent("user", 0)).hasSize(2).last().asString().contains("Ada");
    assertThat(model.lastSent("user", 1)).contains("precious");
    assertThat(ran.count("[Guard rail]")).isGreaterThanOrEqualTo(2);
    assertThat(read("keep.txt")).isEqualTo("precious\n");
    small.ok("Replace it.");
    assertThat(read("keep.txt")).isEqualTo("new\n");
  }

  @Test
  void aRepeatedToolIsWithheldForAStep() {
    model.willRepeat(2, turn("bash", "command", "true")).will(turn("recall_notes"));
    assertThat(small.ok("Go.").text()).contains("`bash` is withheld");
    assertThat(offered("bash")).containsExactly(true, true, false, true);
  }

  @Test
  void anAnswerBeforeTheWorkIsQuestionedOnce() {
    Served done = answers("Done.");
    model.will(done, writes("a.py", "print(1)"), done, done);
    Ran ran = small.ok("写 a.py 并运行，用 Node.js 或 os.path 都行。");
    assertThat(model.requests()).hasSize(4);
    assertThat(model.lastSent("user", 0)).endsWith("。\n\nThere is no a.py yet.");
    assertThat(model.lastSent("user", 1)).contains("create it now");
    assertThat(model.lastSent("user", 3)).contains("python3 a.py");
    assertThat(ran.count("asked again")).isEqualTo(2);
    assertThat(ran.text()).contains("Done.");
  }

  @ParameterizedTest
  @CsvSource({
    "Fix a.txt., true",
    "Is a.txt out of date? Update it., true",
    "把 a.txt 改好。, true",
    "分别修改它们：a.txt。, true",
    "What is in a.txt?, false",
    "Add up the numbers in a.txt., false",
    "Check that a.txt is correct. Do not change it., false",
    "a.txt 里提到新加坡了吗？, false"
  })
  void aChangeThatWasNeverSavedIsQuestioned(String task, boolean questioned) {
    write("a.txt", "1\n");
    model.will(turn("bash", "command", "sed s/1/2/ a.txt")).willRepeat(2, answers("2"));
    assertThat(small.ok(task).text().contains("Nothing in a.txt has been changed"))
        .isEqualTo(questioned);
    assertThat(model.requests()).hasSize(questioned ? 3 : 2);
  }

  @Test
  void aWriteThatDropsMostOfAFileIsQuestionedOnce() {
    write("list.txt", "tea\nrice\napples\n");
    model.willRepeat(2, writes("list.txt", "egg\n"));
    assertThat(small.ok("Put eggs on list.txt.").text()).contains("drop most of");
    assertThat(model.lastSent("user", 1)).contains("old lines too");
    assertThat(read("list.txt")).isEqualTo("egg\n");
  }

  @Test
  void editFileIsOfferedOnceALongFileHasBeenRead() {
    write("short.txt", "line\n".repeat(5));
    small.ok("Look at short.txt.");
    write("long.txt", "line\n".repeat(200));
    small.ok("Look at long.txt.");
    assertThat(offered("edit_file")).containsExactly(false, true);
  }

  @Test
  void notesAreReadFirstIfThereAreAnyAndTheTaskSpeaksOfThem() {
    assertThat(small.ok("Check your notes.").text()).doesNotContain("recall_notes");
    small.ok("%note The cat is Miso.");
    assertThat(small.ok("Hello.").text()).doesNotContain("Miso");
    small.ok("查一下笔记。");
    assertThat(model.lastSent("user")).contains("Miso");
  }

  @Test
  void theCalculatorWaitsForANumber() {
    model.will(turn("bash", "command", "echo 7"));
    small.ok("Double the secret.");
    assertThat(offered("calculator")).containsExactly(false, true);
  }

  @ParameterizedTest
  @CsvSource({
    "Write données.csv., There is no données.csv yet.",
    "Write data.csv., There is no data.csv yet.",
    "Write \"my report.txt\".,",
    "What is a requirements.txt for?,",
    "Put .env on the list.,",
    "Count the letters of the name metadata.csv. Do not open it.,"
  })
  void onlyAFileThatTheTaskWantsIsMissedOrRead(String task, String reminder) {
    write("metadata.csv", "PIN=1234\n");
    write(".env", "PIN=1234\n");
    small.ok(task);
    assertThat(model.sent("user", 0))
        .containsExactly(reminder == null ? task : task + "\n\n" + reminder);
  }

  @Test
  void theUsersNoIsNotArguedWith() {
    Served done = answers("OK.");
    model.will(writes("a.py", "1"), done, writes("b.py", "1"), done);
    assertThat(small.ok("Write a.py. Do NOT run it.").text()).doesNotContain("asked again");
    assertThat(small.answering("%config approval=always\nWrite b.py.", "no").text())
        .doesNotContain("asked again");
    assertThat(model.requests()).hasSize(4);
    model.will(writes("c.py", "1"), turn("recall_notes"), done);
    assertThat(small.answering("Write c.py.", "no").text()).doesNotContain("asked again");
  }

  @Test
  void aMissingFileCanBeReadAndAnAttachedOneCountsAsRead() {
    write("a.txt", "old\n");
    small.ok("What is in gone.txt?");
    assertThat(readable(0)).containsExactly("a.txt", "gone.txt");
    model.will(writes("a.txt", "new\n"));
    small.ok("Rewrite @a.txt");
    assertThat(read("a.txt")).isEqualTo("new\n");
  }

  @Test
  void aReminderDoesNotHideTheTaskInWhatTheModelSaw() {
    assertThat(small.ok("Write a.py.").html())
        .contains("Write a.py.")
        .doesNotContain(">attached<", "earlier turns");
  }

  @Test
  void strictIsNamedWhereAServerCannotFollowIt() {
    assertThat(small.error("%config protocol=messages\nHello")).contains("guard_rails=on");
  }

  private static String json(String tool, Object... arguments) {
    return object("thought", "Use " + tool + ".", "tool", tool, "arguments", object(arguments))
        .toString();
  }

  private static Served turn(String tool, Object... arguments) {
    return text(json(tool, arguments));
  }

  private static Served writes(String path, String content) {
    return turn("write_file", "path", path, "content", content);
  }

  private static Served answers(String answer) {
    return turn("final_answer", "answer", answer);
  }

  private static Served cut(String reply, int lost) {
    return text(reply.substring(0, reply.length() - lost)).atTheTokenLimit();
  }

  /** The arguments' schemas of the calls that the server would let through, by tool. */
  private static Map<String, JsonNode> choices(JsonNode request) {
    return request
        .requiredAt("/response_format/json_schema/schema/anyOf")
        .valueStream()
        .collect(
            Collectors.toMap(
                each -> each.at("/properties/tool/const").asText(),
                each -> each.at("/properties/arguments/properties")));
  }

  private Stream<Boolean> offered(String tool) {
    return model.requests().stream().map(request -> choices(request).containsKey(tool));
  }

  private Stream<String> readable(int request) {
    return choices(model.request(request))
        .get("read_file")
        .at("/path/enum")
        .valueStream()
        .map(JsonNode::asText);
  }

  private List<JsonNode> firstMessages(int request, int count) {
    return model.request(request).path("messages").valueStream().limit(count).toList();
  }
}
