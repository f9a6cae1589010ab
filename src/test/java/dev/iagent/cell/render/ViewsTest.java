package dev.iagent.cell.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Message;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.cell.render.Table.Column;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewsTest {
  @Test
  void aTableLinesUpWithChineseCountedDouble() {
    Output table =
        Table.of(
                Column.number(Text.of("#")),
                Column.text(Text.of("Note")),
                Column.badge(Text.of("Kind")))
            .row("10", "类型提示", "a")
            .row("9", "two\nlines", "b")
            .output(FakeScreen.viewer());

    assertThat(table.text()).isEqualTo(" #  Note       Kind\n10  类型提示   a\n 9  two lines  b");
    assertThat(FakeScreen.parse(table).select("td[style*=right]").eachText())
        .containsExactly("10", "9");
  }

  @Test
  void aLongTableIsCutWithACount() {
    Table table = Table.of(Column.code(Text.of("n")));
    IntStream.rangeClosed(1, 800).forEach(n -> table.row("r" + n));

    assertThat(table.output(FakeScreen.viewer()).text()).endsWith("r300\n… 500 more rows");
  }

  @Test
  void onlyBackticksMeanAnythingInAMessage() {
    Document page = FakeScreen.parse(Views.message("Run `%model` on *a* or `b"));

    assertThat(page.select("code").eachText()).containsExactly("%model");
    assertThat(page.text()).isEqualTo("Run %model on *a* or `b");
  }

  @Test
  void factsLineUp() {
    Output facts = Views.facts("Model", new TreeMap<>(Map.of("key", "set", "名字", "a\nb")));

    assertThat(facts.text()).isEqualTo("Model\nkey   set\n名字  a\n      b");
  }

  @Test
  void aTurnIsFoldedUnderItsPrompt() {
    ToolCall call = Events.call("bash", "command", "ls");
    Output turn =
        Views.conversation(
            "Turn 1",
            List.of(
                new Message.User("List it"),
                new Message.Assistant("", "", List.of(call), null),
                new Message.Result(call, ToolResult.ok(Text.of("exit 0"), "a.py")),
                new Message.Assistant("One file.", "", List.of(), null)),
            FakeScreen.viewer());

    assertThat(turn.text())
        .isEqualTo("Turn 1  List it  1 call\n  ▸ bash  ls  ✓ exit 0\n    a.py\n  One file.");
    assertThat(FakeScreen.parse(turn).select("details[open]")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"12,12 ms", "900,0.9 s", "59949,59.9 s", "59950,1 min 0 s", "3780000,1 h 3 min"})
  void durations(long millis, String expected) {
    assertThat(Formats.duration(Duration.ofMillis(millis))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"0|$0.00", "0.00001|<$0.0001", "0.0004|$0.0004", "1234.5|$1,234.50"})
  void dollars(double dollars, String expected) {
    assertThat(Formats.dollars(dollars)).isEqualTo(expected);
  }

  @Test
  void onlyTheHomeFolderBecomesATilde() {
    Path neighbour = Path.of(Events.HOME + "2");

    assertThat(Formats.path(Events.HOME)).isEqualTo("~");
    assertThat(Formats.path(neighbour)).isEqualTo(neighbour.toString());
  }
}
