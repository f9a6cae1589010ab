package dev.iagent.tool.calculator;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;

/** Reads and works out an expression by recursive descent: one method a level of precedence. */
final class Evaluator {
  private static final int MAX_DEPTH = 100;

  private final Tokens tokens;
  private final Cancellation cancellation;
  private int depth;

  Evaluator(Tokens tokens, Cancellation cancellation) {
    this.tokens = tokens;
    this.cancellation = cancellation;
  }

  Value evaluate() {
    Value value = sum();
    expect(Tokens.END);
    return value;
  }

  private Value sum() {
    Value value = product();
    while (tokens.peek().equals("+") || tokens.peek().equals("-")) {
      value = value.plus(tokens.next().equals("+") ? product() : product().negate());
    }
    return value;
  }

  private Value product() {
    Value value = signed();
    while (List.of("*", "/", "//", "%").contains(tokens.peek())) {
      value =
          switch (tokens.next()) {
            case "*" -> value.times(signed());
            case "/" -> value.dividedBy(signed());
            case "//" -> value.dividedBy(signed()).floor();
            default -> value.modulo(divisor());
          };
    }
    return value;
  }

  // Else "15% + 3" would quietly be the remainder of 15 over +3.
  private Value divisor() {
    if (List.of("+", "-", "*", "/", ")", "of", Tokens.END).contains(tokens.peek())) {
      throw new IagentException(
          "The sign for a remainder is %, so it is not per cent.",
          "Write 15 per cent as 0.15, or put a negative divisor in brackets.");
    }
    return signed();
  }

  /** Every recursion passes through here, so this is where depth is counted. */
  private Value signed() {
    cancellation.throwIfCancelled();
    if (++depth > MAX_DEPTH) {
      throw new IagentException(
          "The expression is nested more than {0} deep.", "Work it out in parts.", MAX_DEPTH);
    }
    Value value;
    if (tokens.take("-")) {
      value = signed().negate();
    } else if (tokens.take("√")) {
      value = Functions.call("sqrt", List.of(signed()));
    } else {
      value = tokens.take("+") ? signed() : power();
    }
    depth--;
    return value;
  }

  private Value power() {
    Value base = operand();
    if (tokens.take("!")) {
      base = Functions.call("factorial", List.of(base));
    } else if (tokens.take("°")) {
      base = Functions.call("radians", List.of(base));
    }
    return tokens.take("^") ? base.toThe(signed()) : base;
  }

  private Value operand() {
    String token = tokens.next();
    if (token.equals("(")) {
      Value inner = sum();
      expect(")");
      return inner;
    }
    if (token.matches("\\.?\\d.*")) {
      return Value.parse(token);
    }
    if (token.matches("[a-z].*")) {
      return tokens.take("(") ? Functions.call(token, arguments()) : Functions.constant(token);
    }
    throw unexpected(token, "a number");
  }

  private List<Value> arguments() {
    List<Value> arguments = new ArrayList<>();
    do {
      arguments.add(sum());
    } while (tokens.take(","));
    expect(")");
    return arguments;
  }

  private void expect(String token) {
    if (!tokens.take(token)) {
      throw unexpected(tokens.peek(), token.equals(")") ? "a closing bracket" : "an operator");
    }
  }

  private static IagentException unexpected(String token, @Template String wanted) {
    return new IagentException(
        token.equals(Tokens.END)
            ? "The expression ends where {0} should be."
            : "The expression has \"{1}\" where {0} should be.",
        token.equals(",")
            ? "Write numbers without commas, such as 1234.5."
            : "Write plain arithmetic, such as 2 * (3 + 4).",
        Text.of(wanted),
        Texts.cutEnd(token, 20));
  }
}
