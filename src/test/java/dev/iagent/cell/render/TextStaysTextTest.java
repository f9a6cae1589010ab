package dev.iagent.cell.render;

import static dev.iagent.cell.render.Events.call;
import static dev.iagent.cell.render.Events.finished;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.cell.render.Table.Column;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tuple;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;

class TextStaysTextTest {
  private static final List<String> LANGUAGES =
      List.of(
          "py", "java", "html", "xml", "js", "ts", "css", "json", "yaml", "sh", "sql", "c", "rs",
          "go", "md", "tex", "php", "rb", "txt");

  @Provide
  Arbitrary<String> awkward() {
    Arbitrary<String> markup =
        Arbitraries.of(
            "<u>",
            "</details>",
            "</div>",
            "</pre>",
            "<script>",
            "<img src=x onerror=y>",
            "<!--",
            "\" onclick=\"",
            "'",
            "&lt;",
            "[a](javascript:x)",
            "![a](http://a.test)",
            "```",
            "`",
            "$$",
            "\\(",
            "\\",
            "\"\"\"",
            "/*",
            "${",
            "\n",
            "\r",
            "\t",
            " ",
            "\0",
            "\033[31m",
            "\033",
            "|",
            ",",
            "中",
            "😀");
    return Arbitraries.frequencyOf(
            Tuple.of(4, markup), Tuple.of(1, Arbitraries.strings().ofMaxLength(4)))
        .list()
        .ofMaxSize(15)
        .map(pieces -> String.join("", pieces));
  }

  private static Document printed(String text) {
    return FakeScreen.showing(finished(call("bash"), ToolResult.ok(Text.of("exit 0"), text)))
        .page();
  }

  @Test
  void markupAndNulFromAToolAreTextAndItsColoursAreColours() {
    Document page = printed("</details><b>x</b> List<String>\0 \033[1;31mFAILED\033[0m ok");

    assertThat(page.select("details pre").text())
        .isEqualTo("</details><b>x</b> List<String>␀ FAILED ok");
    assertThat(page.select("pre b").eachText()).containsExactly("FAILED");
    assertThat(page.select("pre b").attr("style")).contains(Accent.RED.solid());
  }

  @Test
  void richerTerminalCodesAreRoundedOrDropped() {
    Document page =
        printed(
            "10%\r99%\r\n\033[2K\033]0;title\007\033[38;5;46ma\033[38;2;0;200;0mb\033[39;48;5;31mc");

    assertThat(page.select("pre").text()).isEqualTo("99%\nabc");
    assertThat(page.select("pre span[style*=" + Accent.GREEN.solid() + "]").eachText())
        .containsExactly("a", "b");
    assertThat(page.select("pre span")).hasSize(2);
  }

  @Property(seed = "1", tries = 150)
  void noTextAddsAnElementOrBreaksOutOfItsOutput(@ForAll("awkward") String text) {
    for (Output output : everyOutputHolding(text)) {
      Element body = Jsoup.parseBodyFragment(output.html() + "<hr>").body();

      assertThat(body.children().stream().map(Element::tagName)).containsExactly("div", "hr");
      assertThat(body.select("u, script, img, [onclick], [onerror], a:not([href^=http])"))
          .isEmpty();
      assertThat(output.html() + output.text()).doesNotContain("\0", "\033", "\r");
    }
  }

  @Property(seed = "2", tries = 150)
  void colouringKeepsEveryCharacter(@ForAll("awkward") String code) {
    String plain = Html.of(code.lines().map(line -> line + "\n").toList()).markup();
    for (String language : LANGUAGES) {
      String coloured = Syntax.colour(code, language).markup();

      assertThat(coloured.replaceAll("<[^>]*>", "")).as(language).isEqualTo(plain);
    }
  }

  @Property(seed = "3", tries = 200)
  void printableTextComesBackUnchanged(@ForAll("awkward") String any) {
    String text = any.replaceAll("[\\p{C}&&[^\\n\\t]]", "");

    assertThat(Jsoup.parseBodyFragment(Style.DIV.of(text).markup()).body().wholeText())
        .isEqualTo(text);
  }

  private static List<Output> everyOutputHolding(String text) {
    ToolCall call = call(text, text, text, "other", text);
    var notJson = new ToolCall(text, text, text);
    var result =
        new ToolResult(false, Text.verbatim(text), text, List.of(new Part.Image(text, text)));
    var user = new Message.User(text, List.of(new Part.Text(text)));
    FakeScreen run =
        FakeScreen.showing(
            new Event.Header(
                text,
                new Event.Source(text, text, text),
                new Event.Place(Events.HOME, false, Events.HOME, Text.verbatim(text), 0)),
            Events.step(1, user),
            new Event.Notice(Text.verbatim(text)),
            new Event.Intervened(Text.verbatim(text)),
            Events.replied(text, text, call, notJson),
            finished(call, result),
            new Events.OfCall(notJson, new Event.CallPrinted(text)),
            Events.step(2, new Message.Result(call, result)),
            Events.replied("", text),
            Events.files(
                Events.created(text + ".html", text),
                Events.created("a.csv", text),
                Events.created("a.md", text),
                Events.edited(text, "a", text)));
    var outputs = new ArrayList<>(run.outputs());
    outputs.add(Views.message(text));
    outputs.add(Views.code(text, text, FakeScreen.viewer()));
    outputs.add(Views.facts(text, Map.of(text, text)));
    outputs.add(
        Views.conversation(
            text, List.of(user, new Message.Result(call, result)), FakeScreen.viewer()));
    outputs.add(
        Table.of(Column.text(Text.verbatim(text)), Column.badge(Text.verbatim(text)))
            .row(text, text)
            .output(FakeScreen.viewer()));
    return outputs;
  }
}
