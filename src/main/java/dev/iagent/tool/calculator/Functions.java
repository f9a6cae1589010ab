package dev.iagent.tool.calculator;

import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The calculator's functions and constants. Angles are in radians. */
final class Functions {
  private static final int MAX_FACTORIAL = 3_248;
  private static final double SINE_NOISE = 1e-15;
  private static final Map<String, Definition> BY_NAME = new TreeMap<>();

  private record Definition(int fewest, int most, Function<List<Value>, Value> body) {}

  static {
    ofOne("abs", x -> x.top().signum() < 0 ? x.negate() : x);
    ofOne("floor", Value::floor);
    ofOne("ceil", x -> x.rounded(0, RoundingMode.CEILING));
    ofOne("sqrt", Functions::squareRoot);
    ofOne("factorial", Functions::factorial);
    ofOne("tan", x -> wave(Math::sin, x).dividedBy(wave(Math::cos, x)));
    ofOne("sin", x -> wave(Math::sin, x));
    ofOne("cos", x -> wave(Math::cos, x));
    ofDouble("asin", Math::asin);
    ofDouble("acos", Math::acos);
    ofDouble("atan", Math::atan);
    ofDouble("radians", Math::toRadians);
    ofDouble("degrees", Math::toDegrees);
    ofDouble("cbrt", Math::cbrt);
    ofDouble("exp", Math::exp);
    ofDouble("ln", Math::log);
    ofDouble("log10", Math::log10);
    ofDouble("log2", x -> Math.log(x) / Math.log(2));
    ofMany("min", BinaryOperator.minBy(Comparator.naturalOrder()));
    ofMany("max", BinaryOperator.maxBy(Comparator.naturalOrder()));
    ofMany("sum", Value::plus);
    ofMany("gcd", (a, b) -> Value.of(whole(a).gcd(whole(b))));
    BY_NAME.put("pow", new Definition(2, 2, x -> x.get(0).toThe(x.get(1))));
    BY_NAME.put("log", new Definition(1, 2, Functions::logarithm));
    BY_NAME.put("round", new Definition(1, 2, Functions::round));
  }

  private Functions() {}

  static Value constant(String name) {
    return switch (name) {
      case "pi" -> Value.approximately(Math.PI);
      case "e" -> Value.approximately(Math.E);
      default ->
          throw new IagentException(
              "{0} is not a number, and there are no variables.",
              "Use numbers, pi, e, and functions with brackets, such as sqrt(2).",
              Texts.cutEnd(name, 20));
    };
  }

  static Value call(String name, List<Value> arguments) {
    Definition function = BY_NAME.get(name);
    if (function == null) {
      throw new IagentException(
          "There is no function {0}.",
          "Use one of {1}.", Texts.cutEnd(name, 20), String.join(", ", BY_NAME.keySet()));
    }
    if (arguments.size() < function.fewest() || arguments.size() > function.most()) {
      throw new IagentException(
          "{0} cannot take {#1} argument(s).",
          "Give it {2}, and write numbers without commas.",
          name,
          arguments.size(),
          function.fewest());
    }
    return function.body().apply(arguments);
  }

  private static void ofOne(String name, UnaryOperator<Value> body) {
    BY_NAME.put(name, new Definition(1, 1, x -> body.apply(x.get(0))));
  }

  private static void ofDouble(String name, DoubleUnaryOperator body) {
    ofOne(name, x -> Value.approximately(body.applyAsDouble(x.toDouble())));
  }

  private static void ofMany(String name, BinaryOperator<Value> step) {
    BY_NAME.put(
        name, new Definition(1, Integer.MAX_VALUE, x -> x.stream().reduce(step).orElseThrow()));
  }

  // Pi is rounded, which would leave sin(pi) a little off zero.
  private static Value wave(DoubleUnaryOperator function, Value angle) {
    double radians = angle.toDouble();
    double y = function.applyAsDouble(radians);
    boolean noise = !angle.exact() && Math.abs(y) < SINE_NOISE * Math.min(100, Math.abs(radians));
    return Value.approximately(noise ? 0 : y);
  }

  private static Value squareRoot(Value x) {
    if (x.top().signum() < 0) {
      throw new IagentException("A negative number has no real square root.", "Check its sign.");
    }
    var root = new Value(x.top().sqrt(), x.bottom().sqrt(), x.exact());
    return root.times(root).equals(x)
        ? root
        : Value.of(x.decimal(MathContext.DECIMAL128).sqrt(MathContext.DECIMAL128), false);
  }

  private static Value factorial(Value x) {
    BigInteger n = whole(x);
    if (n.signum() < 0) {
      throw new IagentException("A negative number has no factorial.", "Check its sign.");
    }
    if (n.compareTo(BigInteger.valueOf(MAX_FACTORIAL)) > 0) {
      throw Value.tooLarge();
    }
    return Value.of(
        IntStream.rangeClosed(1, n.intValue())
            .mapToObj(BigInteger::valueOf)
            .reduce(BigInteger.ONE, BigInteger::multiply));
  }

  private static Value logarithm(List<Value> x) {
    Value natural = call("ln", x.subList(0, 1));
    return x.size() == 1 ? natural : natural.dividedBy(call("ln", x.subList(1, 2)));
  }

  private static Value round(List<Value> x) {
    int places = x.size() == 1 ? 0 : (int) whole(x.get(1)).doubleValue();
    return x.get(0).rounded(places, RoundingMode.HALF_UP);
  }

  private static BigInteger whole(Value x) {
    if (!x.isWhole()) {
      throw new IagentException(
          "A whole number is needed where {0} is.", "Round it first.", Texts.cutEnd(x.text(), 20));
    }
    return x.top();
  }
}
