package dev.iagent.tool.search;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import java.nio.file.Path;

/** A wildcard pattern for paths, as git reads them, matched in linear time. */
public final class Glob {
  static final int MAX_LENGTH = 1_000;

  // Slashes are matched as NUL, so that no range such as [+-9] can match one.
  private static final String SEPARATOR = "\\x00";
  private static final String IN_NAME = "[^\\x00]";

  private final String source;
  private final boolean hasChoices;
  private final Pattern pattern;
  private int position;
  private int openBraces;
  private String run = "";

  /** Text that every match holds, which rules most paths out cheaply. */
  private String required = "";

  private Glob(String source, boolean hasChoices) {
    this.source = source;
    this.hasChoices = hasChoices;
    if (source.length() > MAX_LENGTH) {
      throw invalid("The file pattern is over {#0} character(s) long.", MAX_LENGTH);
    }
    try {
      pattern = Pattern.compile(translate(), Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw invalid("The file pattern has a bracket that makes no sense.");
    }
  }

  /** With choices in braces, as in {@code *.{js,ts}}. */
  public static Glob ofShell(String source) {
    return new Glob(source, true);
  }

  static Glob ofGit(String source) {
    return new Glob(source, false);
  }

  public boolean matches(String path) {
    return path.contains(required) && pattern.matches(path.replace('/', '\0'));
  }

  private String translate() {
    var regex = new StringBuilder();
    while (position < source.length()) {
      regex.append(piece(next()));
    }
    if (openBraces > 0) {
      throw invalid("The file pattern has a { with no }.");
    }
    return regex.toString();
  }

  private String piece(int c) {
    boolean isChoice = (hasChoices && c == '{') || (openBraces > 0 && (c == ',' || c == '}'));
    if (!isChoice && c != '*' && c != '?' && c != '[') {
      return literal(unescaped(c));
    }
    run = "";
    return switch (c) {
      case '*' -> stars();
      case '?' -> IN_NAME;
      case '[' -> bracket();
      case ',' -> "|";
      default -> brace(c == '{');
    };
  }

  private String literal(int c) {
    if (openBraces == 0) {
      run += Character.toString(c);
      required = run.length() > required.length() ? run : required;
    }
    return c == '/' ? SEPARATOR : quoted(c);
  }

  private String brace(boolean opens) {
    openBraces += opens ? 1 : -1;
    return opens ? "(?:" : ")";
  }

  /** Two stars cross folders only where they are a whole name. */
  private String stars() {
    int first = position - 1;
    while (source.startsWith("*", position)) {
      position++;
    }
    String edges = openBraces > 0 ? "/{,}" : "/";
    boolean startsName = first == 0 || edges.indexOf(source.charAt(first - 1)) >= 0;
    boolean endsName = position == source.length() || edges.indexOf(source.charAt(position)) >= 0;
    if (position - first < 2 || !startsName || !endsName) {
      return IN_NAME + "*";
    }
    return skip("/") ? "(?:.*" + SEPARATOR + ")?" : ".*";
  }

  private String bracket() {
    var set = new StringBuilder(skip("!") || skip("^") ? "[^" + SEPARATOR : "[");
    do {
      set.append(member());
    } while (!skip("]"));
    return set + "]";
  }

  private String member() {
    int start = position;
    int close = source.indexOf(']', start);
    if (source.startsWith("[:", start) && close > start + 2 && source.charAt(close - 1) == ':') {
      position = close + 1;
      return source.substring(start, position);
    }
    int low = unescaped(next());
    if (source.startsWith("-]", position) || !skip("-")) {
      return quoted(low);
    }
    return quoted(low) + "-" + quoted(Math.max(low, unescaped(next())));
  }

  private int unescaped(int c) {
    return c == '\\' ? next() : c;
  }

  private int next() {
    if (position == source.length()) {
      throw invalid("The file pattern ends inside a [ or after a backslash.");
    }
    int c = source.codePointAt(position);
    position += Character.charCount(c);
    return c;
  }

  private boolean skip(String text) {
    boolean found = source.startsWith(text, position);
    position += found ? text.length() : 0;
    return found;
  }

  private static String quoted(int c) {
    return "\\x{" + Integer.toHexString(c) + "}";
  }

  private static IagentException invalid(@Template String fault, Object... arguments) {
    return new IagentException(fault, "Use one such as **/*.py.", arguments);
  }

  /**
   * A glob as a model types it, for paths from the folder that is searched.
   *
   * @param depth how many folders deep a match can lie
   */
  record FilePattern(Glob glob, boolean foldersOnly, int depth) {
    static FilePattern of(String typed, Path folder) {
      String inside = folder.toString().replace('\\', '/') + "/";
      String pattern = typed.startsWith(inside) ? typed.substring(inside.length()) : typed;
      if (pattern.isBlank()) {
        throw invalid("The file pattern is empty.");
      }
      if (pattern.matches("(?s)(/|~/|[A-Za-z]:[/\\\\]).*")
          || ("/" + pattern + "/").contains("/../")) {
        throw new IagentException(
            "The file pattern leads outside the folder that is searched.",
            "Use one with no .. and no / at its start, such as src/**/*.py.");
      }
      String plain = pattern.replaceFirst("^\\./", "").replaceFirst("/$", "");
      int depth = plain.contains("**") ? Integer.MAX_VALUE : plain.split("/", -1).length;
      return new FilePattern(Glob.ofShell(plain), pattern.endsWith("/"), depth);
    }

    boolean matches(WalkEntry entry) {
      return (!foldersOnly || entry.attributes().isDirectory()) && glob.matches(entry.local());
    }
  }
}
