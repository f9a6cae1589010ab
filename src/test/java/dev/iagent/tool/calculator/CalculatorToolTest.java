package dev.iagent.tool.calculator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Unwatched;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalculatorToolTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0.1 + 0.2              | 0.3
          2 + 3 * 4 - 10 / 4     | 11.5
          -2^2                   | -4
          2**3**2                | 512
          2^-2                   | 0.25
          2^100                  | 1267650600228229401496703205376
          25!                    | 15511210043330985984000000
          1/3                    | 0.333333333333333
          floor(1/3*3)           | 1
          -7 // 2                | -4
          -7 % 3                 | 2
          （１２＋３．５）×４÷２＝ | 31
          3² + 10⁻¹              | 9.1
          ½ + √16                | 4.5
          1.5E3                  | 1500
          Math.sqrt(2)           | 1.4142135623731
          sqrt(10^40)            | 100000000000000000000
          sin(pi) + cos(60°)     | 0.5
          floor(log(1000, 10))   | 3
          round(2.675, 2)        | 2.68
          max(1, gcd(12, 18), 2) | 6
          (1 + 1/10^9)^(10^9)    | 2.7182818270999
          (-1)^(2^60 + 1)        | -1
          """)
  void calculates(String expression, String answer) {
    assertThat(calculate(expression)).isEqualTo(answer);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1/0               | divides by zero
          tan(pi/2)         | divides by zero
          ln(0)             | no real value
          9^9^9             | 10,000 digits
          1e999999999999    | 10,000 digits
          100000!           | 10,000 digits
          round(1, 10^12)   | 10,000 digits
          15% + 3           | not per cent
          1,000 + 1         | without commas
          1½                | where an operator should be
          (1 + 2            | closing bracket
          ''                | ends where a number should be
          x + 1             | no variables
          exec(1)           | no function exec
          sqrt(1, 2)        | cannot take 2 arguments
          """)
  void refusesWithTheCause(String expression, String cause) {
    assertThatThrownBy(() -> calculate(expression))
        .isInstanceOf(IagentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void limitsNestingAndLength() {
    assertThatThrownBy(() -> calculate("(".repeat(5000))).hasMessageContaining("100 deep");
    assertThatThrownBy(() -> calculate("-".repeat(5000))).hasMessageContaining("100 deep");
    assertThatThrownBy(() -> calculate("1+".repeat(6000))).hasMessageContaining("longer than");
    assertThat(calculate("1+".repeat(4000) + "1")).isEqualTo("4001");
  }

  @Property(seed = "3", tries = 300)
  void decimalsAreExact(@ForAll BigDecimal a, @ForAll BigDecimal b, @ForAll BigInteger c) {
    assertThat(new BigDecimal(calculate(a + " - " + b + " / 7 * " + c + " * 7")))
        .isEqualByComparingTo(a.subtract(b.multiply(new BigDecimal(c))));
  }

  @Provide
  Arbitrary<String> jumbles() {
    return Arbitraries.of(
            "0", "9", "1.5", ".", "e", "-", "+", "*", "/", "%", "^", "!", "(", ")", ",", "√", "²",
            "pi", "round(", "log(", "tan(", "😀")
        .list()
        .ofMaxSize(7)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "4", tries = 2000)
  void anythingGivesANumberOrAReason(@ForAll("jumbles") String expression) {
    try {
      assertThat(calculate(expression)).matches("-?[\\d.]+(E[-+]\\d+)?");
    } catch (IagentException refusal) {
      assertThat(refusal.remedy().english()).isNotBlank();
    }
  }

  private static String calculate(String expression) {
    var context = Unwatched.context(text -> {}, new Cancellation());
    return new CalculatorTool().call(Json.object().put("expression", expression), context).text();
  }
}
