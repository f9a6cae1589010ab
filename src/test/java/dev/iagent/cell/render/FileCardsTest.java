package dev.iagent.cell.render;

import static dev.iagent.cell.render.Events.content;
import static dev.iagent.cell.render.Events.created;
import static dev.iagent.cell.render.Events.edited;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.FileChange;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileCardsTest {
  private static FakeScreen shown(FileChange... changes) {
    return FakeScreen.showing(Events.files(changes));
  }

  private static String numbered(String prefix, int count) {
    return IntStream.rangeClosed(1, count).mapToObj(n -> prefix + n + "\n").collect(joining());
  }

  @Test
  void aCreatedFileIsColouredAndItsLineNumbersStandApart() {
    Document page = shown(created("A.PY", "\uFEFF\r\ndef f():\r\n  return 1\r\n")).page();

    assertThat(page.select("pre > div").stream().map(Element::wholeText))
        .containsExactly("  1   ", "  2   ", "  3   ", "\n", "def f():\n", "  return 1\n");
    assertThat(page.select("pre [style*=#9262d6]").eachText()).containsExactly("def", "return");
  }

  @Test
  void anEditShowsItsChangesWithThreeLinesAround() {
    String before = numbered("L", 30);
    FakeScreen edit =
        shown(edited("a.txt", before, before.replace("L2\n", "two\n2b\n").replace("L29\n", "")));

    assertThat(edit.text().lines().map(String::strip))
        .containsExactly(
            "a.txt [edited]  +2 −2",
            "L1",
            "- L2",
            "+ two",
            "+ 2b",
            "L3",
            "L4",
            "L5",
            "⋯",
            "L26",
            "L27",
            "L28",
            "- L29",
            "L30");
    assertThat(edit.page().select("pre > div").eachText())
        .startsWith("1", "−", "2 +", "3 +", "4", "5", "6", "27", "28", "29", "−", "30", "L1");
  }

  @Test
  void aHugeRewriteShowsSomeOfBothSidesAndCountsTheRest() {
    String text = shown(edited("a.txt", numbered("old", 100_000), numbered("new", 100_000))).text();

    assertThat(text)
        .contains("+100,000 −100,000", "- old1\n", "+ new1\n", "199,700 more changed lines");
  }

  @Test
  void ofManyLargeFilesOnlyTheFirstIsComparedAndThatRoughly() {
    String before = ("0".repeat(19) + "\n").repeat(450_000);
    String after = ("1\n" + ("0".repeat(19) + "\n").repeat(449)).repeat(1_000);
    String text =
        shown(edited("a", before, after), edited("b", before, after), edited("c", "1", "2")).text();

    assertThat(text).contains("a [edited]  +", "more changed lines", "c [edited]  +1 −1");
    assertThat(text).containsPattern("b \\[edited]  [\\d.]+ MB");
  }

  @Property(seed = "7", tries = 200)
  void aDiffsTallyIsTheChangeInLength(@ForAll List<Boolean> before, @ForAll List<Boolean> after) {
    Function<List<Boolean>, String> file =
        lines -> lines.stream().map(b -> b + "\n").collect(joining());
    var diff = new Diff(file.apply(before), file.apply(after));
    long added =
        diff.lines(FakeScreen.viewer()).text().lines().filter(line -> line.startsWith("+")).count();
    long removed =
        diff.lines(FakeScreen.viewer()).text().lines().filter(line -> line.startsWith("-")).count();

    assertThat(added - removed).isEqualTo(after.size() - before.size());
    assertThat(diff.tally().text()).isEqualTo("+" + added + " −" + removed);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,n\n\"Li, 雷\",2\n",
        "\uFEFFname,n\r\n\r\n\"Li, 雷\",2",
        "name;n\nLi, 雷;2\n;\n",
        "name\tn\nLi, 雷\t2\n"
      })
  void aCsvIsATableHoweverItWasSaved(String csv) {
    Document page = shown(created("a.CSV", csv)).page();

    assertThat(page.select("th").eachText()).containsExactly("name", "n");
    assertThat(page.select("td").eachText()).containsExactly("Li, 雷", "2");
  }

  @Test
  void aBrokenCsvIsShownAsSource() {
    assertThat(shown(created("a.csv", "a,\"b\n1,2")).page().select("pre").text()).contains("a,\"b");
  }

  @Test
  void eachKindOfFileHasItsOwnLook() {
    FakeScreen files =
        shown(
            created("a.md", "**bold**"),
            created("a.html", "<u>source</u>"),
            new FileChange("a.png", null, content(new byte[] {(byte) 0x89, 'P', 'N', 'G'})),
            new FileChange("a.zip", null, content(new byte[1500])),
            new FileChange("old.txt", content("gone".getBytes(UTF_8)), null));

    assertThat(files.page().select("b").eachText()).contains("bold");
    assertThat(files.page().text()).contains("<u>source</u>").doesNotContain("gone");
    assertThat(files.page().select("img").attr("src")).isEqualTo("data:image/png;base64,iVBORw==");
    assertThat(files.text()).contains("a.zip [created]  1.5 kB", "old.txt [deleted]");
  }

  @Test
  void longAndManyAreCutWithACount() {
    assertThat(shown(created("a.txt", numbered("L", 1300))).text())
        .endsWith("L300\n  … 1,000 more lines");
    assertThat(shown(created("a.txt", "x".repeat(9500))).text())
        .endsWith("… 9,000 more characters");
    assertThat(shown(created("a.csv", numbered("", 131))).text()).endsWith("… 100 more rows");
    FileChange[] many =
        IntStream.range(0, 500).mapToObj(n -> created(n + ".txt", "x")).toArray(FileChange[]::new);
    assertThat(shown(many).text()).endsWith("49.txt [created]  1 byte\n… 450 more files");
  }
}
