package dev.iagent.tool.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Cancellation;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SievePropertiesTest {
  private static final List<String> PIECES =
      List.of("\n", "\r\n", "\r", "cat", "CAT", "ca", "t", "猫", " ", "a.b", "x".repeat(90));

  @ParameterizedTest
  @ValueSource(strings = {"cat", "(?i)cAt", "^cats?$", "猫c", "a\\.b{0,2}", "x+cat[ t]"})
  void noMatchingLineIsLostOrMisnumbered(String regex) throws IOException {
    var random = new Random(regex.hashCode());
    Predicate<String> matches = Pattern.compile(regex).asPredicate();
    for (int size : List.of(0, 1, 9, 300, 60_000)) {
      String text =
          random.ints(size, 0, PIECES.size()).mapToObj(PIECES::get).collect(Collectors.joining())
              + (size == 300 ? "y".repeat(300_000) + "cat\ncat" : "");
      List<String> sifted = new ArrayList<>();
      Sieve.of(regex)
          .orElseThrow()
          .sift(
              new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
              new SearchBudget(SearchBudget.USUAL, new Cancellation()),
              (lines, first) ->
                  sifted.addAll(
                      matching(
                          new String(lines.readAllBytes(), StandardCharsets.UTF_8),
                          first,
                          matches)));
      assertThat(sifted).isEqualTo(matching(text, 1, matches));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"cat|dog", "(cat)?s", "\\x41B", "\\d+", "(?i)école", "hidden", "c*"})
  void aPatternWithNoSureWordIsNotSifted(String regex) {
    assertThat(Sieve.of(regex)).isEmpty();
  }

  private static List<String> matching(String text, long first, Predicate<String> matches) {
    List<String> lines = text.lines().toList();
    return IntStream.range(0, lines.size())
        .filter(i -> matches.test(lines.get(i)))
        .mapToObj(i -> (first + i) + ":" + lines.get(i))
        .toList();
  }
}
