package dev.iagent.grammar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.grammar.CellParser.Command;
import dev.iagent.util.IagentException;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class GrammarTest {
  private static final List<String> NAMES = List.of("agent", "note", "tool", "replay", "help");
  private static final Flag STEPS = new Flag("max-steps", "N", "");
  private static final Flag STRICT = new Flag("strict", "", "");
  private static final List<Flag> FLAGS = List.of(STEPS, STRICT);

  private static List<Command> parse(String cell) {
    return CellParser.parse(cell, NAMES);
  }

  private static Command line(String name, String line) {
    return new Command(name, line, null);
  }

  private static Command task(String text) {
    return new Command("agent", "", text);
  }

  @Example
  void commandsRunUntilTheFirstOtherLine() {
    assertThat(parse("# why\n\n%replay a\n# and\n!ls -l\n# Title\nDo it\n%note no"))
        .containsExactly(
            line("replay", "a"),
            new Command("tool", "bash", "ls -l"),
            task("# Title\nDo it\n%note no"));
  }

  @Example
  void plainLinesContinueATaskOrNote() {
    assertThat(parse("%note a\n%note b\nc\n!d"))
        .containsExactly(line("note", "a"), new Command("note", "b", "c\n!d"));
  }

  @Example
  void jsonGoesOnToItsClosingBrace() {
    assertThat(parse("%tool t {\n\"a\": \"}\\\"\",\n\"b\": {}\n}\n%note x"))
        .containsExactly(line("tool", "t {\n\"a\": \"}\\\"\",\n\"b\": {}\n}"), line("note", "x"));
    assertThatThrownBy(() -> parse("%tool t {\n\"a\": 1"))
        .isInstanceOf(CellParser.UnfinishedException.class);
  }

  @Example
  void cellsOfCommentsAreSkipped() {
    for (String cell : List.of("", " \n", "# a\n\n# b", "<!-- a\n%note b -->\n")) {
      assertThat(parse(cell)).isEmpty();
    }
    assertThat(parse("<!-- a --> b <!-- c -->")).hasSize(1);
  }

  @Example
  void otherKeyboardsGiveThePlainForm() {
    for (String cell : List.of("％note　你好", "\uFEFF %note 你好\r", "%note你好", "%note\u00a0你好")) {
      assertThat(parse(cell).get(0).line()).isEqualTo("你好");
    }
    assertThat(parse("！ls　'a　b'")).isEqualTo(parse("!ls 'a　b'"));
    assertThat(parse("!ls　-a").get(0).body()).isEqualTo("ls -a");
    assertThat(Invocation.ofText(line("agent", "—max-steps＝3 Go"), FLAGS).count(STEPS)).contains(3);
  }

  @Example
  void slipsAreErrors() {
    for (String cell :
        List.of(
            "%nte x",
            "%Note x",
            "% note x",
            "/clear",
            "% nte x",
            "%",
            "%%",
            "!",
            "%笔记 x",
            "!cat <<EOF\nx\nEOF",
            "!for i in 1; do\nx\ndone",
            "%tool t a=1\n  b=2")) {
      assertThatThrownBy(() -> parse(cell), cell).isInstanceOf(IagentException.class);
    }
  }

  @Example
  void flagsComeBeforeFreeTextAndAnywhereAmongWords() {
    var text = Invocation.ofText(line("agent", "--max-steps 3 Explain --force 'x"), FLAGS);
    assertThat(text.count(STEPS)).contains(3);
    assertThat(text.text()).isEqualTo("Explain --force 'x");
    assertThat(Invocation.ofText(line("agent", "-- --strict"), FLAGS).text()).isEqualTo("--strict");

    var words = Invocation.ofWords(line("replay", "'a b' --strict c"), FLAGS);
    assertThat(words.has(STRICT)).isTrue();
    assertThat(words.words()).containsExactly("a b", "c");
  }

  @Example
  void backslashesCountOnlyInDoubleQuotes() {
    assertThat(new Words("k=\"a b\\n\" k='C:\\new' k=C:\\new k=\"\" k=don't k=[1, \"]\"]").toList())
        .containsExactly("k=a b\n", "k=C:\\new", "k=C:\\new", "k=", "k=don't", "k=[1, \"]\"]");
  }

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.strings().withChars("%％!#{}[]\"'\\=- \t\n\u3000$?a你u0").ofMaxLength(30);
  }

  @Property(seed = "1")
  void anyValueSurvivesJsonQuoting(@ForAll("awkward") String value) {
    assertThat(new Words("k=" + TextNode.valueOf(value)).toList()).containsExactly("k=" + value);
  }

  @Property(seed = "2")
  void anyValueSurvivesPapermill(@ForAll("awkward") String value) {
    String cell = "# Parameters\nk='" + value.replace("'", "'\"'\"'") + "'\nn=1\n";
    assertThat(Parameters.parse(cell)).contains(Map.of("k", value, "n", "1"));
  }

  @Property(seed = "3")
  void aTaskIsKeptAsTyped(@ForAll("awkward") String middle) {
    String text = "a" + middle + "z";
    assertThat(parse(text)).containsExactly(task(text));
    assertThat(Invocation.ofText(parse("%%note\n" + text).get(0), FLAGS).text()).isEqualTo(text);
  }

  @Property(seed = "4", tries = 2000)
  void anyCommandIsReadOrClearlyRefused(@ForAll("awkward") String rest) {
    try {
      List<Command> commands = parse("%tool " + rest);
      assertThat(commands.get(0).name()).isIn("tool", "help");
      commands.forEach(command -> Invocation.ofWords(command, FLAGS));
    } catch (IagentException refusal) {
      assertThat(refusal.remedy().english()).isNotEmpty();
    }
  }
}
