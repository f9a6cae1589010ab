package dev.iagent.workspace.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import java.io.StringReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      n/1/2 | - n: numbers from 1 to 2, mean 1.5
      n/110101199003070011/110101199003070013 | mean 110101199003070012
      a,n/x,900/y,1,200 | - n: 2 plain numbers
      n/kg/1/2 | mean 1.5; not in that mean, 1 cell with 1 different text, kg (1)
      n/1/2/"1,234.5" | - n: 2 plain numbers and 1 different text, 1,234.5 (1)
      """)
  void aMeanIsRightOrIsNotGiven(String lines, String expected) {
    var csv = new StringReader(lines.replace('/', '\n'));
    assertThat(Profile.of(csv, text -> text, new Cancellation()).orElseThrow().text())
        .contains(expected);
  }

  @Test
  void whatAMeanTakesForGrantedIsSaid() {
    var csv = new StringReader("x,1000\n" + "y,1\n".repeat(20) + "z,1,200\nTotal sales,999\n");
    Profile profile = Profile.of(csv, text -> text, new Cancellation()).orElseThrow();
    assertThat(profile.text()).endsWith("The last row:\nTotal sales,999\n").doesNotContain("mean");
    assertThat(Text.join(" ", profile.assumptions("f")).english())
        .contains(
            "header is taken to be `x,1000`",
            "`Total sales,999`, is counted",
            "fewer cells than 1 row");
  }
}
