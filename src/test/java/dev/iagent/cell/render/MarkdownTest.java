package dev.iagent.cell.render;

import static org.assertj.core.api.Assertions.assertThat;

import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkdownTest {
  private static Document answer(String text) {
    return FakeScreen.parse(Markdown.answer(text, FakeScreen.viewer()).output());
  }

  @Test
  void pricesStayLiteral() {
    Document page = answer("From $5 to $9, or `$$a$$`");

    assertThat(page.select(".mathjax_ignore.tex2jax_ignore").text())
        .isEqualTo("From $5 to $9, or $$a$$");
    assertThat(page.select(".mathjax_process")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"$$x^2=4$$", "\\(a_1*b_2*c<\\{d\\}\\)", "$$\na \\\\ b\n$$"})
  void aFormulaReachesMathJaxAsWritten(String formula) {
    Document page = answer("It costs $5, so " + formula + " holds");

    assertThat(page.select(".mathjax_process.tex2jax_process").get(0).wholeText())
        .isEqualTo(formula);
  }

  @Test
  void aFormulaCannotMakeALink() {
    assertThat(answer("$$\\href{javascript:x}{y}$$").select(".mathjax_process")).isEmpty();
  }

  @Test
  void onlyWebAndMailLinksAreKeptAndImagesBecomeLinks() {
    Document page =
        answer(
            "[a](https://a.test) [b](javascript:x) ![c](http://c.test/c.png) <mailto:d@d.test> [e](/e)");

    assertThat(page.select("a").eachAttr("href"))
        .containsExactly("https://a.test", "http://c.test/c.png", "mailto:d@d.test");
    assertThat(page.select("img")).isEmpty();
    assertThat(page.text()).isEqualTo("a b c mailto:d@d.test e");
  }

  @ParameterizedTest
  @CsvSource({"1100, 1100, 1", "90, 90, 200"})
  void tablesOfTooManyCellsAreShownAsText(int columns, int rows, int tables) {
    String table = "|a".repeat(columns) + "\n" + "|-".repeat(columns) + "\n" + "|x\n".repeat(rows);
    Document page = answer((table + "\n").repeat(tables) + "**The end**");

    assertThat(page.select("td")).isEmpty();
    assertThat(page.text()).contains("too large to draw", "|a|a").endsWith(" The end");
  }

  @Test
  void listsTablesAndCodeAreDrawn() {
    Document page = answer("3. one\n\n| a |\n|--:|\n| 1 |\n\n```Python title\nimport os\n```");

    assertThat(page.select("ol[start=3] li").text()).isEqualTo("one");
    assertThat(page.select("td[style*=right]").text()).isEqualTo("1");
    assertThat(page.select("pre span").eachText()).contains("import");
  }

  @ParameterizedTest
  @ValueSource(strings = {">", "- ", "*", "**a ", "[", "![", "\\("})
  void deepNestingIsSurvived(String opener) {
    assertThat(answer(opener.repeat(5000) + "core" + "*".repeat(5000)).text()).contains("core");
  }
}
