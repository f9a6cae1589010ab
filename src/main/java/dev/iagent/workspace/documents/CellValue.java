package dev.iagent.workspace.documents;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.apache.poi.ss.format.CellFormat;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.apache.poi.ss.usermodel.DateUtil;
import org.jspecify.annotations.Nullable;

/** Writes a spreadsheet's number as it is shown. If that is rounded, the stored value follows. */
record CellValue(String format, boolean from1904) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d*)?([eE][-+]?\\d{1,3})?");
  private static final Pattern LAYOUT =
      Pattern.compile("(\"[^\"]*\"|\\\\.)|[_*].|\\[(?![hms]+]|[<>=]|\\$[^-])[^]]*]");
  private static final Pattern WORDS = Pattern.compile("\"[^\"]*\"|\\\\.|\\[[$<>=][^]]*]");
  private static final Pattern DIGITS_ONLY =
      Pattern.compile(
          "(?i)(?:[-( \"\\\\]*+(?:General|@|[#0?,.]*+(?:E[-+]0+)?)[-) \"\\\\]*+(?:;|$))++");
  private static final MathContext EXCELS_DIGITS = new MathContext(15);
  private static final int MARCH_1900 = 61;
  private static final int YEAR_10000 = 2_958_466;

  /** {@code own} is null where the number stands for one of Excel's built-in formats. */
  static CellValue inFormat(int number, @Nullable String own, boolean from1904) {
    String format = own == null ? BuiltinFormats.getBuiltinFormat(number) : own;
    // Chinese Excel has built-in dates that POI does not know.
    boolean isDate = (number >= 27 && number <= 36) || (number >= 50 && number <= 58);
    boolean isKnown = format != null && !format.startsWith("reserved");
    return new CellValue(isKnown ? Objects.requireNonNull(format) : isDate ? "y" : "", from1904);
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
    String exact = number.toPlainString();
    String visible = LAYOUT.matcher(format).replaceAll("$1");
    String code = WORDS.matcher(visible).replaceAll("").toLowerCase(Locale.ROOT);
    // Leading zeros belong to a code, such as a postal one.
    if (DIGITS_ONLY.matcher(visible).matches() && !(visible.matches("00+") && value % 1 == 0)) {
      return exact;
    }
    if (code.matches("[^#?]*[ymdhs].*") && !code.startsWith("0")) {
      return code.contains("[") ? elapsed(value, code) : date(value, code, exact);
    }
    String shown = shown(visible, number);
    // A hyphen between digits is a mask's, as in a telephone number.
    String figures = shown.replaceAll("[^-.\\d]|(?<=\\d)-(?=\\d)", "");
    BigDecimal meant = code.contains("%") ? number.movePointRight(2) : number;
    boolean isSame =
        NUMBER.matcher(figures).matches() && new BigDecimal(figures).compareTo(meant) == 0;
    return isSame ? shown : shown.isEmpty() ? exact : shown + " (" + exact + ")";
  }

  private static String shown(String format, BigDecimal number) {
    // POI knows no General among words, and passes over an empty section.
    String digits = number.scale() > 0 ? "0." + "0".repeat(number.scale()) : "0";
    String known = format.replace("General", digits).replaceAll(";(?=;|$)", ";\"\"");
    try {
      return CellFormat.getInstance(Locale.US, known).apply(number.doubleValue()).text.strip();
    } catch (RuntimeException e) {
      return ""; // POI does not know the format.
    }
  }

  /** What is neither a time of day nor a likely day, such as 3 or 20260131, stays a number. */
  private String date(double value, String code, String exact) {
    if (value >= 0 && value < 1 && code.matches(".*[hs].*")) {
      return DateUtil.getLocalDateTime(value).toLocalTime().toString();
    }
    if (value < MARCH_1900 || value >= YEAR_10000) {
      return exact;
    }
    String time = DateUtil.getLocalDateTime(value, from1904).toString();
    return time.replaceFirst("T00:00$", "").replace('T', ' ');
  }

  private static String elapsed(double days, String code) {
    String units = code.contains("[h") ? "H:mm:ss" : code.contains("[m") ? "m:ss" : "s";
    String time =
        DurationFormatUtils.formatDuration(Math.round(Math.abs(days) * 86_400_000), units + ".SSS")
            .replaceFirst(code.matches(".*\\[h[^s]*") ? "(:00\\.0|\\.)?0*$" : "\\.?0*$", "");
    return (days < 0 ? "-" : "") + time;
  }
}
