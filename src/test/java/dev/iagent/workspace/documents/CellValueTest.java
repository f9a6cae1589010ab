package dev.iagent.workspace.documents;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CellValueTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      7 | 0\\% | 7%
      7 | 0"%" | 7%
      0.125 | 0% | 13% (0.125)
      0.07 | 0.00% | 7.00%
      -0.07 | 0%;[Red]-0% | -7%
      99 | "$"#,##0 | $99
      99 | [$€-407]#,##0.00 | €99.00
      -1234.5 | _("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_) | $(1,234.50) (-1234.5)
      -5 | 0;[Red]0 | -5
      3.14159 | 0.0" ms" | 3.1 ms (3.14159)
      12 | General"元" | 12元
      1234567 | 0.0,,"M" | 1.2M (1234567)
      123456 | 0\\.0,"万" | 12.3万 (123456)
      42 | 00000 | 00042
      1234567 | #,##0, | 1234567
      -1234.5 | #,##0.00_);[Red](#,##0.00) | -1234.5
      0 | "是";;"否" | 否 (0)
      -5 | 0.00"Dr";0.00"Cr" | 5.00Cr (-5)
      -5 | "▲"0;"▼"0 | ▼5 (-5)
      2.5 | General" [kg]" | 2.5 [kg]
      20260131 | yyyy-mm-dd | 20260131
      0 | yyyy-mm-dd | 0
      0.5 | #.## | 0.5
      0.0005 | 0.00E+00 | 0.0005
      1.1000000000000001 | General | 1.1
      12345678901234567890 | General | 12345678901234567890
      5551234 | 000-0000 | 555-1234
      1.5 | # ?/? | 1 1/2 (1.5)
      0.0625 | [mm]:ss | 90:00
      1.25 | [h]:mm | 30:00
      -1.25 | [h]:mm:ss | -30:00:00
      0.5 | h:mm AM/PM | 12:00
      46024 | yyyy"年"m"月"d"日" | 2026-01-02
      46024.5 | [$-409]d-mmm-yy;@ | 2026-01-02 12:00
      """)
  void aNumberKeepsItsUnitsAndEveryDigit(String stored, String format, String expected) {
    assertThat(new CellValue(format, false).of(stored, false)).isEqualTo(expected);
  }

  @Test
  void builtInChineseDatesAndThe1904CalendarAreKnown() {
    assertThat(CellValue.inFormat(31, null, false).of("46024", false)).isEqualTo("2026-01-02");
    assertThat(CellValue.inFormat(14, null, true).of("44562", false)).isEqualTo("2026-01-02");
  }
}
