package dev.iagent.tool.calculator;

import dev.iagent.util.IagentException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * A fraction in its lowest terms.
 *
 * @param exact false once a function such as sin has rounded it
 */
record Value(BigInteger top, BigInteger bottom, boolean exact) implements Comparable<Value> {
  static final Value ONE = of(BigInteger.ONE);

  private static final int MAX_DIGITS = 10_000;
  private static final int MAX_BITS = 33_220;
  private static final MathContext SHOWN = new MathContext(15);

  Value {
    if (bottom.signum() == 0) {
      throw new IagentException("The expression divides by zero.", "Check the divisor.");
    }
    BigInteger common = top.gcd(bottom).multiply(BigInteger.valueOf(bottom.signum()));
    top = top.divide(common);
    bottom = bottom.divide(common);
    if (Math.max(top.bitLength(), bottom.bitLength()) > MAX_BITS) {
      throw tooLarge();
    }
  }

  static Value of(BigInteger whole) {
    return new Value(whole, BigInteger.ONE, true);
  }

  static Value parse(String number) {
    try {
      return of(new BigDecimal(number), true);
    } catch (NumberFormatException e) {
      throw tooLarge();
    }
  }

  static Value approximately(double number) {
    if (!Double.isFinite(number)) {
      throw new IagentException(
          "Part of the expression has no real value, or one too large for a function.",
          "Check for a root or logarithm of a number that is not positive.");
    }
    return of(BigDecimal.valueOf(number), false);
  }

  static Value of(BigDecimal number, boolean exact) {
    if (Math.abs((long) number.scale()) > MAX_DIGITS) {
      throw tooLarge();
    }
    BigDecimal scaled = number.setScale(Math.max(0, number.scale()), RoundingMode.UNNECESSARY);
    return new Value(scaled.unscaledValue(), BigInteger.TEN.pow(scaled.scale()), exact);
  }

  static IagentException tooLarge() {
    return new IagentException(
        "A number would have more than {#0} digit(s).",
        "Use smaller numbers, or logarithms.",
        MAX_DIGITS);
  }

  Value plus(Value other) {
    BigInteger sum = top.multiply(other.bottom).add(other.top.multiply(bottom));
    return new Value(sum, bottom.multiply(other.bottom), exact && other.exact);
  }

  Value negate() {
    return new Value(top.negate(), bottom, exact);
  }

  Value times(Value other) {
    return new Value(top.multiply(other.top), bottom.multiply(other.bottom), exact && other.exact);
  }

  Value dividedBy(Value other) {
    return times(new Value(/* top= */ other.bottom, /* bottom= */ other.top, other.exact));
  }

  /** Has the sign of the divisor, as in Python. */
  Value modulo(Value divisor) {
    return plus(dividedBy(divisor).floor().times(divisor).negate());
  }

  Value floor() {
    return rounded(0, RoundingMode.FLOOR);
  }

  Value rounded(int places, RoundingMode mode) {
    if (Math.abs((long) places) > MAX_DIGITS) {
      throw tooLarge();
    }
    // Without its noise, so that floor(log(1000, 10)) is 3.
    BigDecimal result =
        exact
            ? new BigDecimal(top).divide(new BigDecimal(bottom), places, mode)
            : decimal(SHOWN).setScale(places, mode);
    return of(result, exact);
  }

  Value toThe(Value exponent) {
    int bits = Math.max(top.abs().bitLength(), bottom.bitLength());
    double times = Math.abs(exponent.toDouble());
    if (exponent.isWhole() && times <= MAX_BITS && (bits - 1) * times <= MAX_BITS) {
      BigInteger above = top.pow((int) times);
      BigInteger below = bottom.pow((int) times);
      if (Math.max(above.bitLength(), below.bitLength()) <= MAX_BITS) {
        var power = new Value(above, below, exact && exponent.exact);
        return exponent.top.signum() < 0 ? ONE.dividedBy(power) : power;
      }
    }
    return roughlyToThe(exponent);
  }

  private Value roughlyToThe(Value exponent) {
    if (top.signum() < 0 && exponent.isWhole()) {
      // A double forgets whether a large exponent is odd.
      Value size = negate().roughlyToThe(exponent);
      return exponent.top.testBit(0) ? size.negate() : size;
    }
    // Through logarithms near 1, where a long run of compound interest would magnify the rounding.
    double excess = plus(ONE.negate()).toDouble();
    double power =
        Math.abs(excess) < 0.1
            ? Math.exp(exponent.toDouble() * Math.log1p(excess))
            : Math.pow(toDouble(), exponent.toDouble());
    if (Double.isInfinite(power) || (power == 0 && top.signum() != 0)) {
      throw tooLarge();
    }
    return approximately(power);
  }

  boolean isWhole() {
    return bottom.equals(BigInteger.ONE);
  }

  double toDouble() {
    return decimal(MathContext.DECIMAL128).doubleValue();
  }

  @Override
  public int compareTo(Value other) {
    return top.multiply(other.bottom).compareTo(other.top.multiply(bottom));
  }

  /** Every digit of an exact decimal; of anything else, 15 significant ones. */
  String text() {
    boolean terminates = BigInteger.TEN.modPow(BigInteger.valueOf(MAX_BITS), bottom).signum() == 0;
    if (exact && terminates) {
      return decimal(MathContext.UNLIMITED).toPlainString();
    }
    BigDecimal shown = decimal(SHOWN).stripTrailingZeros();
    boolean ordinary = Math.abs(shown.precision() - shown.scale()) <= SHOWN.getPrecision();
    return ordinary ? shown.toPlainString() : shown.toString();
  }

  BigDecimal decimal(MathContext precision) {
    return new BigDecimal(top).divide(new BigDecimal(bottom), precision);
  }
}
