package dev.iagent.cell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Json;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The magics that need no model. */
class PlainMagicsTest extends KernelFixture {
  private Notebook notebook;

  @BeforeEach
  void startWithNoModel() {
    notebook = keyless();
  }

  @Test
  void toolsByHand() {
    notebook.ok("%tool write_file path=empty.txt content=\"\"");
    notebook.ok("%%tool write_file path='a b/c.txt'\n  $x {y}\\n\n%note z\n");
    notebook.ok(
        "%tool edit_file {\n  \"path\": \"a b/c.txt\",\n  \"old_str\": \"z\", \"new_str\": \"你\"\n}");
    assertThat(read("empty.txt")).isEmpty();
    assertThat(read("a b/c.txt")).isEqualTo("  $x {y}\\n\n%note 你\n");
    assertThat(shown("%tool read_file path='a b/c.txt' offset=2")).doesNotContain("$x");
    assertThat(shown("%tool")).contains("read_file(path, offset?, limit?, encoding?)");
    assertThat(shown("%tool bash --help")).contains("\"required\"");
  }

  @Test
  void aToolThatFailsLeavesTheCellOk() {
    assertThat(shown("!echo o$((1))t; echo e$((2))r >&2; exit 3")).contains("o1t", "e2r", "exit 3");
  }

  @Test
  void theToDoListIsDrawnAsAChecklist() {
    notebook.ok(
        "%tool todo_write todos=[{\"content\": \"读\", \"status\": \"completed\"}, \"<b>write</b>\"]");
    Ran ran = notebook.ok("%tool todo_read");
    assertThat(ran.text()).contains("☑ 读\n  ☐ <b>write</b>");
    assertThat(ran.html()).doesNotContain("<b>write");
    assertThat(shown("%tool todo_write todos=[{\"content\":\"a\",\"status\":\"soon\"}]"))
        .contains("no status soon");
  }

  @Test
  void notes() {
    notebook.ok("%note don't push\n%note see C:\\new\\table\n%note --category 偏好 我喜欢喝绿茶");
    assertThat(shown("%note don't push")).contains("Already known");
    assertThat(shown("%note")).contains("C:\\new\\table");
    for (String listing : List.of("%note --search 绿茶", "%note --category 偏好")) {
      assertThat(shown(listing)).contains("绿茶").doesNotContain("push");
    }

    notebook.ok("%note --delete 2\n%note --export notes.json");
    assertThat(Json.parseOrMissing(read("notes.json")).findValuesAsText("content"))
        .containsExactlyInAnyOrder("don't push", "我喜欢喝绿茶");
    assertThat(notebook.error("%note --export .iagent/notes.db")).contains("not an export");
    notebook.ok("%note --export notes.json");
    assertThat(notebook.error("%note --delete 2")).contains("no note 2");
    assertThat(shown("%workspace --temp\n%note --import notes.json")).contains("2 notes");
  }

  @Test
  void configShowsSourcesAndASlipChangesNothing() {
    write(".env", "IAGENT_MAX_STEPS=7\n");
    assertThat(shown("%config")).containsPattern("max_steps +7 +\\.env");
    assertThat(shown("%config max_steps=3")).containsPattern("max_steps +3 +notebook");
    notebook.error("%config max_steps=4 temperature=hot");
    assertThat(shown("%config max_steps")).containsPattern("max_steps +3");
    assertThat(shown("%config max_steps=")).containsPattern("max_steps +7");
  }

  @Test
  void everyMagicHasHelp() {
    Set<String> names = found("(?m)^%(\\w+)", shown("%lsmagic"));
    assertThat(names).contains("agent", "tool", "note", "usage");
    String cell = names.stream().map(name -> "%help " + name).collect(Collectors.joining("\n"));
    assertThat(found("### `%(\\w+)", shown(cell))).isEqualTo(names);
  }

  private String shown(String cell) {
    return notebook.ok(cell).text();
  }

  private static Set<String> found(String pattern, String shown) {
    return Pattern.compile(pattern)
        .matcher(shown)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toSet());
  }
}
