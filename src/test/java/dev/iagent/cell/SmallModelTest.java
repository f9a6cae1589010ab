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
        plans(
            "write_file, bash, answer",
            "write_file",
            object("path", "hello.py", "content", "print(6 * 7)")),
        turn("bash", "python3 hello.py"),
        answers("它打印了 **42**。"));
    Ran ran = small.ok("Write hello.py and run it.");
    assertThat(ran.html()).contains("<b>42</b>", "Each reply is");
    assertThat(ran.text()).contains("Plan: write_file, bash, answer", "--tools all");

    assertThat(model.requests()).hasSize(3);
    assertThat(model.request(0).has("tools")).isFalse();
    assertThat(systemPrompt(model.request(0)))
        .hasSizeLessThan(3000)
        .doesNotContain("Call record_note");
    // Each request starts with the one before and its reply, so the server's cache holds.
    assertThat(firstMessages(2, 4)).isEqualTo(firstMessages(1, 4));
    assertThat(firstMessages(1, 2)).isEqualTo(firstMessages(0, 2));
    assertThat(model.lastSent("assistant")).isEqualTo("{\"bash\": \"python3 hello.py\"}");
    assertThat(model.lastSent("user", 1)).endsWith("Next in your plan: bash");
    assertThat(wantsPlan()).containsExactly(true, false, false);
    assertThat(model.lastSent("user")).contains("42\n", "Write hello.py and");
    assertThat(readable(2)).containsExactly("hello.py");

    small.ok("%config guard_rails=on\nAnd with any other model?");
    assertThat(model.lastSent("assistant")).isEqualTo("它打印了 **42**。");
    assertThat(model.sent("tool")).hasSize(2);
  }

  @Test
  void anAnswerIsShownAsItComesAndNeverAsJson() {
    String whole = json("answer", "First half 好, second half").replace("好", "\\u597d");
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
        cut(json("write_file", object("path", "a.txt", "content", "abc")), 2),
        cut(json("answer", "So far so good"), 7));
    assertThat(small.ok("Write.").text()).contains("So far so", "cut short");
    assertThat(file("a.txt")).doesNotExist();
    assertThat(model.lastSent("user")).contains("token limit");
  }

  @Test
  void itGetsAFewToolsAndThoseThatAreAskedFor() {
    small.ok("Write a Python script.");
    Set<String> usual = new HashSet<>(choices(model.request(-1)).keySet());
    assertThat(usual).hasSizeLessThanOrEqualTo(8).contains("bash", "write_file", "answer");
    small.ok("%%python\n@tool\ndef answer(x: int) -> int:\n    'Doubles.'\n    return 2 * x");
    small.ok("Call todo_write.");
    usual.addAll(List.of("todo_write", "answer_"));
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
  void anUnreadFileIsNotOverwritten() {
    write("keep.txt", "precious\n");
    Served overwrite = writes("./keep.txt", "new\n");
    model.will(overwrite, answers("Left."), overwrite, overwrite, answers("deleted"));
    assertThat(small.ok("Go.").text()).contains("unread");
    assertThat(model.lastSent("user", 1)).contains("precious");
    assertThat(read("keep.txt")).isEqualTo("precious\n");
    small.ok("Replace it.");
    assertThat(read("keep.txt")).isEqualTo("new\n");
  }

  @Test
  void anAttachedFileCountsAsRead() {
    write("a.txt", "one\ntwo\nthree\n");
    model.will(writes("a.txt", "one\n2\nthree\n"));
    assertThat(small.ok("Rewrite @a.txt").text()).doesNotContain("[Guard rail]");
    assertThat(read("a.txt")).isEqualTo("one\n2\nthree\n");
  }

  @Test
  void aPlannedAppendIsTheOnlyWayToChangeAFile() {
    write("list.txt", "tea\r\nrice");
    model.will(
        plans("append_file, answer", "append_file", object("path", "list.txt", "content", "?")),
        turn("append_file", object("path", "list.txt", "content", "egg")));
    small.ok("eggs too");
    assertThat(read("list.txt")).isEqualTo("tea\r\nrice\r\negg\r\n");
    assertThat(offered("write_file")).containsExactly(true, false, true);
    assertThat(model.lastSent("assistant")).startsWith("{\"append_file\": {\"path\": \"list.txt\"");
  }

  @ParameterizedTest
  @CsvSource({
    "tea, egg",
    "# Buy;tea;rice, egg",
    "# Buy;tea;rice, # Buy;egg",
    "# Buy;tea, # Buy;egg"
  })
  void aWriteThatWouldWipeAListAddsToIt(String list, String written) {
    write("list.txt", list.replace(';', '\n'));
    model.will(
        turn("read_file", "list.txt"),
        writes("list.txt", written.replace(';', '\n')),
        answers("kept"),
        turn("append_file", object("path", "list.txt", "content", "egg")));
    assertThat(small.ok("eggs too").text()).contains("drop most of");
    assertThat(choices(model.request(3)))
        .containsKey("append_file")
        .doesNotContainKey("write_file");
    assertThat(read("list.txt")).isEqualTo(list.replace(';', '\n') + "\negg\n");
  }

  @Test
  void anAssertionIsChangedOnlyIfTheTaskAsksForThat() {
    write("a.py", "x = 1\nassert x == 2\n");
    Served weakens = edits("a.py", "== 2", "== 1");
    Served mend = answers("mend the code");
    Served reads = turn("read_file", "a.py");
    model.will(reads, weakens, mend, weakens);
    assertThat(small.error("It fails.")).contains("could not mend");
    model.will(reads, weakens, mend, edits("a.py", "x = 1", "x = 2"));
    small.ok("Try again.");
    assertThat(read("a.py")).isEqualTo("x = 2\nassert x == 2\n");
    model.will(reads, weakens, answers("rewrite an assertion"));
    small.ok("Expect 1.");
    assertThat(read("a.py")).isEqualTo("x = 2\nassert x == 1\n");
  }

  @Test
  void editFileIsOfferedOnceALongFileHasBeenRead() {
    write("short.txt", "line\n".repeat(5));
    write("long.txt", "line\n".repeat(200));
    model.will(turn("read_file", "short.txt"), turn("read_file", "long.txt"));
    small.ok("Look.");
    assertThat(offered("edit_file")).containsExactly(false, false, true);
  }

  @Test
  void aMistakeIsNamedBeforeItIsMended() {
    model.will(
        plans("bash, edit_file, bash, answer", "bash", "false"),
        text(
            object("mistake", "A \"typo\".", "write_file", object("path", "a.py", "content", "1"))
                .toString()));
    assertThat(small.ok("Mend it.").text()).contains("A \"typo\".");
    assertThat(offered("mistake")).containsExactly(false, true, false);
    assertThat(model.lastSent("assistant")).startsWith("{\"mistake\": ");
  }

  @Test
  void aFailureCallsForANewPlan() {
    model.will(plans("bash, answer", "bash", "false"), plans("bash, answer", "bash", "true"));
    small.ok("Go.");
    assertThat(wantsPlan()).containsExactly(true, true, false);
    assertThat(model.lastSent("user")).endsWith("Next in your plan: answer");
  }

  @Test
  void aRepeatedToolIsWithheldForAStep() {
    model.willRepeat(2, turn("bash", "true")).will(turn("calculator", "1"));
    assertThat(small.ok("Go.").text()).contains("`bash` is withheld");
    assertThat(offered("bash")).containsExactly(true, true, false, true);
  }

  @ParameterizedTest
  @CsvSource({
    "写一首诗, true",
    "把 old/settings.json 里的 theme 改成 dark, true",
    "What does 你好 mean?, false",
    "東京の天気を教えて, false"
  })
  void aChineseTaskIsToBeDoneInChinese(String task, boolean isChinese) {
    model.will(turn("calculator", "1"));
    small.ok(task);
    assertThat(model.sent("user")).hasSize(2).allMatch(words -> words.contains("用中文") == isChinese);
  }

  @Test
  void notesCanBeRecalledOnceThereAreAny() {
    small.ok("Hello.");
    small.ok("%note The cat is Miso.");
    small.ok("Hello.");
    assertThat(offered("recall_notes")).containsExactly(false, true);
  }

  @Test
  void onlyAFolderThatIsThereCanBeSearched() {
    write("docs/a.txt", "a\n");
    small.ok("Which file has it?");
    assertThat(choices(model.request(0)).get("grep").at("/properties/path/enum"))
        .map(JsonNode::asText)
        .containsExactly(".", "docs");
  }

  @Test
  void onlyAFileThatIsThereCanBeRead() {
    write("a.txt", "a\n");
    write(".gitignore", "*.log\n");
    small.ok("What is in gone.txt?");
    small.ok("看看.gitignore。");
    assertThat(readable(0)).containsExactly("a.txt");
    assertThat(readable(1)).containsExactly("a.txt", ".gitignore");
  }

  @Test
  void strictIsNamedWhereAServerCannotFollowIt() {
    assertThat(small.error("%config protocol=messages\nHello")).contains("guard_rails=on");
  }

  private static String json(String move, Object value) {
    return object(move, value).toString();
  }

  private static Served turn(String move, Object value) {
    return text(json(move, value));
  }

  private static Served plans(String plan, String move, Object value) {
    return text(object("plan", plan, move, value).toString());
  }

  private static Served writes(String path, String content) {
    return turn("write_file", object("path", path, "content", content));
  }

  private static Served edits(String path, String old, String text) {
    return turn("edit_file", object("path", path, "old_str", old, "new_str", text));
  }

  private static Served answers(String answer) {
    return turn("answer", answer);
  }

  private static Served cut(String reply, int lost) {
    return text(reply.substring(0, reply.length() - lost)).atTheTokenLimit();
  }

  /** The schemas of the moves that the server would let through, by name. */
  private static Map<String, JsonNode> choices(JsonNode request) {
    return request
        .requiredAt("/response_format/json_schema/schema/anyOf")
        .valueStream()
        .flatMap(each -> each.path("properties").propertyStream())
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (one, other) -> one));
  }

  private Stream<Boolean> wantsPlan() {
    return offered("plan");
  }

  private Stream<Boolean> offered(String tool) {
    return model.requests().stream().map(request -> choices(request).containsKey(tool));
  }

  private Stream<String> readable(int request) {
    return choices(model.request(request))
        .get("read_file")
        .path("enum")
        .valueStream()
        .map(JsonNode::asText);
  }

  private List<JsonNode> firstMessages(int request, int count) {
    return model.request(request).path("messages").valueStream().limit(count).toList();
  }
}
