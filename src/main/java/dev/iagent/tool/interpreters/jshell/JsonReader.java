package dev.iagent.tool.interpreters.jshell;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads JSON as maps, lists, text, numbers, booleans and null. */
final class JsonReader {
  private static final Pattern WORD =
      Pattern.compile("true|false|null|-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

  private final String text;
  private int at;

  private JsonReader(String text) {
    this.text = text;
  }

  static @Nullable Object read(String text) {
    var reader = new JsonReader(text);
    Object value = reader.value();
    reader.skipBlanks();
    if (reader.at < text.length()) {
      throw reader.fault();
    }
    return value;
  }

  private @Nullable Object value() {
    if (take('{')) {
      var map = new LinkedHashMap<String, @Nullable Object>();
      items('}', () -> map.put(name(), value()));
      return map;
    }
    if (take('[')) {
      var list = new ArrayList<@Nullable Object>();
      items(']', () -> list.add(value()));
      return list;
    }
    if (take('"')) {
      return restOfString();
    }
    Matcher word = WORD.matcher(text).region(at, text.length());
    if (!word.lookingAt()) {
      throw fault();
    }
    at = word.end();
    return switch (word.group()) {
      case "null" -> null;
      case "true", "false" -> Boolean.valueOf(word.group());
      default ->
          number(new BigDecimal(word.group()), word.group(1) == null && word.group(2) == null);
    };
  }

  /** In the plainest type that holds all of its digits. */
  private static Object number(BigDecimal exact, boolean isWhole) {
    if (!isWhole) {
      double near = exact.doubleValue();
      return Double.isFinite(near) && BigDecimal.valueOf(near).compareTo(exact) == 0 ? near : exact;
    }
    BigInteger whole = exact.toBigInteger();
    if (whole.bitLength() < Integer.SIZE) {
      return whole.intValue();
    }
    return whole.bitLength() < Long.SIZE ? whole.longValue() : whole;
  }

  private void items(char end, Runnable readOne) {
    if (!take(end)) {
      do {
        readOne.run();
      } while (take(','));
      expect(end);
    }
  }

  private String name() {
    expect('"');
    String name = restOfString();
    expect(':');
    return name;
  }

  private String restOfString() {
    var string = new StringBuilder();
    for (char next = next(); next != '"'; next = next()) {
      string.append(next == '\\' ? escaped(next()) : next);
    }
    return string.toString();
  }

  private char escaped(char letter) {
    if (letter == 'u') {
      return (char)
          HexFormat.fromHexDigits(new String(new char[] {next(), next(), next(), next()}));
    }
    int control = "bfnrt".indexOf(letter);
    return control < 0 ? letter : "\b\f\n\r\t".charAt(control);
  }

  private char next() {
    if (at == text.length()) {
      throw fault();
    }
    return text.charAt(at++);
  }

  private boolean take(char mark) {
    skipBlanks();
    boolean isThere = at < text.length() && text.charAt(at) == mark;
    at += isThere ? 1 : 0;
    return isThere;
  }

  private void expect(char mark) {
    if (!take(mark)) {
      throw fault();
    }
  }

  private void skipBlanks() {
    while (at < text.length() && text.charAt(at) <= ' ') {
      at++;
    }
  }

  private IllegalArgumentException fault() {
    return new IllegalArgumentException("This is not JSON, from character " + (at + 1) + " on.");
  }
}
