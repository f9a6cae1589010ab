package dev.iagent.cell.evals;

import static dev.iagent.cell.evals.AnswerText.comparable;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          25                  | 5          | false
          5.5                 | 5          | false
          0.5                 | 5          | false
          -5                  | 5          | false
          5,000               | 5          | false
          Python 3.11.7       | 3.11       | false
          007                 | 7          | false
          25 apples           | 5 apples   | false
          10²                 | 102        | false
                    –5                  | 5          | false
          ۲۵                  | ۵          | false
          1月-3月             | 3月        | true
          5%-10%              | 10%        | true
          It is 5.              | 5          | true
          3-5 days            | 5          | true
          1,5,9               | 5          | true
          答案是５个          | 5          | true
          气温−5度            | -5         | true
          $1,234.50           | 1234.5     | true
          5.0E-4              | 0.0005     | true
          **12,345,678.5**    | 12345678.5 | true
          100,200,300 | 200 | true
          100,200,300 | 100200300 | true
          100,200,300 | 20 | false
          $100,200,300 | 200 | false
          1,100,200,300 | 200 | false
          100,200,000 | 200 | false
          100,200 | 200 | false
          Python 3.10 | 3.1 | false
          Python 3.1 | 3.10 | false
          It needs v3.10. | 3.10 | true
          版本是3.10 | 3.1 | false
          The full version is $3.10 | 3.1 | true
          It weighs 3.10 kg | 3.1 | true
          on 2026-01-05, noon | 2026-01-05 | true
          """)
  void aNumberIsFoundByItsValue(String answer, String text, boolean found) {
    assertThat(AnswerText.contains(answer, text, "")).isEqualTo(found);
  }

  @Property(seed = "3", tries = 300)
  void onlyAnEqualNumberIsFound(@ForAll short said, @ForAll byte expected) {
    assertThat(comparable("It is " + said + ".").contains(comparable("" + expected)))
        .isEqualTo(said == expected);
  }
}
