package dev.iagent.session.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.session.settings.Layer.Assignment;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class DotEnvTest {
  @Test
  void readsWhatPeopleWrite() {
    String text =
        """
        # a comment
          export A = one two  # why
        B=a#b=c
        C= # nothing
        D='C:\\new ${A}'
        E="say \\"hi\\"\\n# ${A}" # why
        F="first
        second"
        G=${OUTER}-${UNSET:-else}-$5
        """;
    assertThat(DotEnv.parse(text.replace("\n", "\r\n"), Map.of("OUTER", "$1")))
        .containsExactly(
            new Assignment("A", "one two", 2),
            new Assignment("B", "a#b=c", 3),
            new Assignment("C", "", 4),
            new Assignment("D", "C:\\new ${A}", 5),
            new Assignment("E", "say \"hi\"\n# one two", 6),
            new Assignment("F", "first\nsecond", 7),
            new Assignment("G", "$1-else-$5", 9));
  }

  @Test
  void anUnclosedQuoteSpoilsOnlyItsLine() {
    assertThat(DotEnv.parse("A=\"one\nB=\"two\"\n", Map.of()))
        .containsExactly(new Assignment("A", null, 1), new Assignment("B", "two", 2));
  }

  @Test
  void aLineWithNoNameOpensNoQuote() {
    assertThat(DotEnv.parse("=\"\nB=two\"", Map.of())).endsWith(new Assignment("B", "two\"", 2));
  }

  @Test
  void referencesCannotGrowWithoutLimit() {
    assertThat(DotEnv.parse("A=x\n" + "A=${A}${A}\n".repeat(20), Map.of()))
        .last()
        .isEqualTo(new Assignment("A", null, 21));
  }

  @Property(seed = "2", tries = 300)
  void quotedValuesComeBackAsWritten(
      @ForAll @Size(max = 5)
          List<
                  @StringLength(max = 12)
                  @Chars({'a', '中', ' ', '#', '=', '"', '\'', '\\', '\n', 'n', '$'}) String>
              values,
      @ForAll boolean windows) {
    var text = new StringBuilder();
    for (String value : values) {
      String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"");
      text.append("export K = \"").append(escaped).append("\" # it's \"so\"\n\n");
    }
    String saved = windows ? text.toString().replace("\n", "\r\n") : text.toString();
    assertThat(DotEnv.parse(saved, Map.of())).map(Assignment::value).isEqualTo(values);
  }

  @Property(seed = "2", tries = 500)
  void noGarbageHidesALaterLine(
      @ForAll @StringLength(max = 30) @Chars({'a', ' ', '#', '=', '"', '\'', '\\', '\n', '$', '{'})
          String garbage) {
    int line = (int) garbage.chars().filter(c -> c == '\n').count() + 2;
    assertThat(DotEnv.parse(garbage + "\nLAST=1", Map.of()))
        .last()
        .isEqualTo(new Assignment("LAST", "1", line));
  }
}
