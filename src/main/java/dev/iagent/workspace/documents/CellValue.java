package dev.iagent.workspace.documents;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.ss.usermodel.DateUtil;
import org.jspecify.annotations.Nullable;

/** Writes a spreadsheet's number with the signs and units of its format, and never rounded. */
record CellValue(String format, boolean from1904) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d*)?([eE][-+]?\\d{1,3})?");
  private static final Pattern LITERAL =
      Pattern.compile(
          "\"([^\"]*)\"|\\\\(.)|\\[\\$([^-\\]]*)[^]]*]|[_*].|\\[(?![hms]+]|[<>=])[^]]*]");
  private static final String WORDS = "(?:" + LITERAL + "|[^#0?\"\\\\\\[_*])*?";

  /** One number between words. A fraction, or a mask such as a telephone's, is not plain. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?i)(?<before>"
              + WORDS
              + ")(?:General|@|(?=\\.?[#0?])(?<whole>[#0?,]*[#0?])?"
              + "(?<decimals>\\.[#0?]*)?(?<scale>,*)(?:E[-+]0+)?)(?<after>"
              + WORDS
              + ")");

  private static final Pattern DATE = Pattern.compile("(?i)[ymdhs]");
  private static final MathContext EXCELS_DIGITS = new MathContext(15);

  /** {@code own} is null where the number stands for one of Excel's built-in formats. */
  static CellValue inFormat(int number, @Nullable String own, boolean from1904) {
    String format = own == null ? BuiltinFormats.getBuiltinFormat(number) : own;
    // Chinese Excel has built-in dates that POI does not know.
    boolean isDate = (number >= 27 && number <= 36) || (number >= 50 && number <= 58);
    boolean isUnknown = format == null || format.startsWith("reserved");
    return new CellValue(
        isUnknown ? (isDate ? "y" : "") : Objects.requireNonNull(format), from1904);
  }

  /** Of a computed fraction, what lies past Excel's 15 digits is noise. */
  String of(String stored, boolean isComputed) {
    if (!NUMBER.matcher(stored).matches()) {
      return stored;
    }
    double value = Double.parseDouble(stored);
    var number =
        new BigDecimal(StringUtils.isNumeric(stored) ? stored : NumberOutput.toString(value, true));
    number =
        (isComputed && value % 1 != 0 ? number.round(EXCELS_DIGITS) : number).stripTrailingZeros();
    if (format.isEmpty() || format.equals("General")) {
      return number.toPlainString();
    }
    String code = LITERAL.matcher(format).replaceAll("");
    if (DATE.matcher(code).find()) {
      return code.contains("[")
          ? elapsed(value, code)
          : value < 0 ? number.toPlainString() : date(value);
    }
    String[] sections = format.split(";", -1);
    Matcher plain = PLAIN.matcher(sections[value < 0 && sections.length > 1 ? 1 : 0]);
    if (plain.matches() && !code.contains("[")) {
      return (value < 0 ? "-" : "") + withUnits(number.abs(), plain, value < 0);
    }
    String shown = new DataFormatter(Locale.ROOT).formatRawCellContents(value, -1, format).strip();
    return shown.replaceAll("[- ()]", "").equals(number.toPlainString())
        ? shown
        : (shown + " (" + number.toPlainString() + ")").strip();
  }

  private static String withUnits(BigDecimal number, Matcher format, boolean isNegative) {
    int percents = StringUtils.countMatches(LITERAL.matcher(format.group()).replaceAll(""), '%');
    int thousands = StringUtils.length(format.group("scale"));
    var digits = new DecimalFormat("0", DecimalFormatSymbols.getInstance(Locale.ROOT));
    digits.setMinimumIntegerDigits(
        Math.max(1, StringUtils.countMatches(format.group("whole"), '0')));
    digits.setMinimumFractionDigits(StringUtils.countMatches(format.group("decimals"), '0'));
    digits.setMaximumFractionDigits(Integer.MAX_VALUE);
    String text =
        literal(format.group("before"))
            + digits.format(number.scaleByPowerOfTen(2 * percents - 3 * thousands))
            + literal(format.group("after"));
    // Brackets or a colour may be a format's only sign of a loss, so a minus takes their place.
    return (isNegative
            ? text.replaceFirst("^([^\\d]*)-", "$1").replaceFirst("\\((.*\\d.*)\\)", "$1")
            : text)
        .strip();
  }

  private static String literal(String words) {
    return LITERAL.matcher(words).replaceAll("$1$2$3");
  }

  private String date(double value) {
    LocalDateTime time = DateUtil.getLocalDateTime(value, from1904);
    return value < 1
        ? time.toLocalTime().toString()
        : time.toString().replaceFirst("T00:00$", "").replace('T', ' ');
  }

  private static String elapsed(double days, String code) {
    Duration time = Duration.ofMillis(Math.round(Math.abs(days) * 86_400_000));
    String fraction =
        time.toMillisPart() == 0
            ? ""
            : "."
                + StringUtils.stripEnd(
                    Integer.toString(1000 + time.toMillisPart()).substring(1), "0");
    String seconds = String.format(Locale.ROOT, ":%02d%s", time.toSecondsPart(), fraction);
    String text =
        code.contains("[h")
            ? String.format(
                Locale.ROOT,
                "%d:%02d%s",
                time.toHours(),
                time.toMinutesPart(),
                seconds.equals(":00") && !code.contains("s") ? "" : seconds)
            : code.contains("[m") ? time.toMinutes() + seconds : time.toSeconds() + fraction;
    return (days < 0 ? "-" : "") + text;
  }
}
