package dev.iagent.workspace.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RedrawsTest {
  static Stream<Arguments> redrawn() {
    return Stream.of(
        Arguments.of("a\n1%\r2%\r100%\nb", "a\n100%\nb"),
        Arguments.of("Downloading\rDone\r", "Done"),
        Arguments.of("1%\r2%\r\nb\r\r\n", "2%\r\nb\r\n"),
        Arguments.of("a\n\r50%\r   \r", "a\n"),
        Arguments.of("at  9% done\b\b\b\b\b\b\b\b10", "at 10% done"),
        Arguments.of("\b\b好🌑\b🌕\b!", "好!"),
        Arguments.of("a^[32m|^[0m\b^[32m/^[0m\b^[32m-^[0m", "a^[0m^[32m-^[0m"),
        Arguments.of("^[32m9%\r^[0m\n", "^[32m9%^[0m\n"),
        Arguments.of("^[?25lold\r^[K^[?25h", ""),
        Arguments.of("old^[2K^[1Gnew", "new"),
        Arguments.of("step 10^[2D9^[K", "step 9"),
        Arguments.of("step 1^[6G2^[2Cx", "step 2  x"),
        Arguments.of("top\na 1\nb 1\n^[2Aa 2\nb 2\n", "top\na 2\nb 2\n"),
        Arguments.of("a 1\nb 1\n^[2Fa 2^[2Eend", "a 2\nb 1\nend"),
        Arguments.of("a\nb\nc\n^[2A^[Jd\n", "a\nd\n"),
        Arguments.of("a\n^[999Ab\n", "b\n"),
        Arguments.of("\rout 1\n\rin 1^[A\n\r    ^[A\rout 2\n", "out 2\n"),
        Arguments.of("at ^71\nb^82", "at 2\nb"),
        Arguments.of("kept\n^[2Jnext", "kept\nnext"));
  }

  @ParameterizedTest
  @MethodSource("redrawn")
  void onlyTheLastStateIsLeft(String printed, String left) {
    assertLeft(printed.replace('^', '\033'), left.replace('^', '\033'));
  }

  static Stream<String> plain() {
    return Stream.of(
        "a\r\n\r\nb\nc\r\n",
        "  \n\t\n  ",
        "\033[1;31mred\033[0m \033]0;title\007\033(B\033\033[\n\033[12",
        "line\r\n".repeat(1_000),
        "🌕".repeat(30_000) + "\r\n");
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("plain")
  void whatRedrawsNothingIsUnchanged(String printed) {
    assertLeft(printed, printed);
  }

  @Test
  void oldLinesAndLongOnesAreNotHeldBack() {
    for (String piece : List.of("line\n", "x", "\033[0m", "\033")) {
      var passed = new StringBuilder();
      new Redraws(passed::append).accept(piece.repeat(50_000));
      assertThat(passed.length()).isGreaterThan(piece.length() * 25_000);
    }
  }

  @Test
  void anyMixOfCodesLeavesWholeCharacters() {
    String[] pieces = "a,🌕, ,\r,\n,\b,^,^[,^[A,^[B,^[2C,^[D,^[3G,^[J,^[K,^[m,^7,^8".split(",", -1);
    var random = new Random(1);
    for (int round = 0; round < 20_000; round++) {
      var printed = new StringBuilder();
      random.ints(20, 0, pieces.length).forEach(index -> printed.append(pieces[index]));
      String left = Redraws.lastState(printed.toString().replace('^', '\033'));
      assertThat(left.replace("🌕", "")).as("%s", printed).matches("\\p{ASCII}*");
    }
  }

  private static void assertLeft(String printed, String left) {
    assertThat(Redraws.lastState(printed)).isEqualTo(left);
    var inPieces = new StringBuilder();
    try (var redraws = new Redraws(inPieces::append)) {
      printed.codePoints().mapToObj(Character::toString).forEach(redraws);
    }
    assertThat(inPieces).hasToString(left);
  }
}
