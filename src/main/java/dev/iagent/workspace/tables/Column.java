package dev.iagent.workspace.tables;

import dev.iagent.util.Texts;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one column holds, in bounded memory. */
final class Column {
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?\\d{1,30}(\\.\\d{1,30})?([eE][-+]?\\d{1,2})?");
  private static final Pattern GROUPED = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");
  private static final int MAX_TEXTS = 1_000;

  private final Map<String, Long> commonTexts = new LinkedHashMap<>();
  private BigDecimal least = BigDecimal.ZERO;
  private BigDecimal most = BigDecimal.ZERO;
  private BigDecimal sum = BigDecimal.ZERO;
  private long numbers;
  private long texts;
  private boolean endsInSum;
  private boolean hasDecimals;
  private boolean hasOtherNumbers;
  private @Nullable String grouped;

  static boolean isNumber(String value) {
    return NUMBER.matcher(value).matches();
  }

  void add(String value) {
    endsInSum = false;
    if (isNumber(value)) {
      var number = new BigDecimal(value);
      endsInSum = numbers > 2 && number.compareTo(most) > 0 && number.compareTo(sum) == 0;
      least = numbers == 0 ? number : least.min(number);
      most = numbers++ == 0 ? number : most.max(number);
      sum = sum.add(number);
      if (GROUPED.matcher(value).matches()) {
        grouped = value;
      } else {
        hasDecimals |= value.contains(".");
      }
    } else if (!value.isEmpty()) {
      texts++;
      hasOtherNumbers |= value.chars().anyMatch(Character::isDigit);
      if (commonTexts.size() <= MAX_TEXTS) {
        commonTexts.merge(value, 1L, Long::sum);
      }
    }
  }

  /** Whether its last number is the sum of those above. */
  boolean endsInSum() {
    return endsInSum;
  }

  boolean hasNumbersAndOneText() {
    return texts == 1 && numbers > 1;
  }

  /** A number such as 900.899, if no other shows that the dot is a decimal point. */
  Stream<String> ambiguousNumber() {
    return Stream.ofNullable(hasDecimals ? null : grouped);
  }

  /** {@code isAligned} is whether every row fits the header. */
  String describe(long rows, boolean isAligned, UnaryOperator<String> mask) {
    String blank =
        numbers + texts == rows ? "" : "; " + Texts.number(rows - numbers - texts) + " blank";
    if (numbers == 0) {
      return describeTexts(mask) + blank;
    }
    // A mean that left out every 1,234.5 or $99 would mislead, as would one of cut values.
    if (hasOtherNumbers || !isAligned) {
      return Texts.count(numbers, "plain number")
          + (texts == 0 ? "" : " and " + describeTexts(mask))
          + blank;
    }
    BigDecimal mean =
        sum.divide(
            BigDecimal.valueOf(numbers),
            new MathContext(Math.max(6, most.toBigInteger().toString().length())));
    return "numbers from %s to %s, mean %s"
            .formatted(
                least.toPlainString(),
                most.toPlainString(),
                mean.stripTrailingZeros().toPlainString())
        + (texts == 0
            ? ""
            : "; not in that mean, " + Texts.count(texts, "cell") + " with " + describeTexts(mask))
        + blank;
  }

  private String describeTexts(UnaryOperator<String> mask) {
    if (commonTexts.size() > MAX_TEXTS) {
      return "over " + Texts.count(MAX_TEXTS, "different text");
    }
    return Texts.count(commonTexts.size(), "different text")
        + commonTexts.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .limit(5)
            .map(
                text ->
                    ", "
                        + Texts.cutEnd(mask.apply(text.getKey()), 40)
                        + " ("
                        + text.getValue()
                        + ")")
            .collect(Collectors.joining());
  }
}
