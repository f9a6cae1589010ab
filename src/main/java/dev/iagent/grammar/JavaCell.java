package dev.iagent.grammar;

import dev.iagent.grammar.CellParser.Command;
import dev.iagent.util.IagentException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Java that has magics and {@code !} lines between its statements. */
public final class JavaCell {
  // A comment, a text block, a string, a character, or else any one character.
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?<blank>\\s|//[^\\n]*+|/\\*.*?(?:\\*/|\\z))"
              + "|\"\"\"(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+(?:\"\"\")?"
              + "|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"?|'(?:[^'\\\\\\n]++|\\\\.)*+'?|.",
          Pattern.DOTALL);
  // A shell would refuse a bracket in a command's name, so !list.isEmpty() is Java.
  private static final Pattern NEGATION = Pattern.compile("\\h*!\\h*[^\\h(]*\\(.*");
  // As IPython does for Python, the process that runs the code times it.
  private static final Pattern TIME = Pattern.compile("\\h*%%?time(\\h.*)?");
  private static final Pattern LOAD = Pattern.compile("\\h*%load(\\h.*)?");

  /** Some whole lines of a cell: one command, or the Java between two. */
  public record Piece(boolean isJava, int start, int end, boolean isInBrackets) {}

  private JavaCell() {}

  public static List<Command> parse(String typed, Collection<String> names) {
    String code = typed.replaceAll("\r\n?", "\n");
    List<Command> commands = new ArrayList<>();
    for (Piece piece : pieces(code, names)) {
      String text = code.substring(piece.start(), piece.end());
      Matcher load = LOAD.matcher(text);
      if (piece.isInBrackets()) {
        throw new IagentException(
            "The magic on line {0} is inside brackets.",
            "Move it out. In a loop or a method, call agent(…), llm(…) or tools.call(…).",
            lineAt(code, piece.start()));
      } else if (load.matches()) {
        commands.add(new Command("java", "--file" + Objects.toString(load.group(1), ""), null));
      } else if (!piece.isJava()) {
        commands.addAll(withBodiesRead(CellParser.parse(text, names), names));
      } else if (TOKEN.matcher(text).results().anyMatch(token -> token.group(1) == null)) {
        // So that Java counts lines as the reader does.
        String above = "\n".repeat(lineAt(code, piece.start()) - 1);
        commands.add(new Command("java", "", above + text));
      }
    }
    return commands;
  }

  /** The piece that a cursor is in, or at the end of. */
  public static Piece pieceAt(String code, int cursor, Collection<String> names) {
    return pieces(code, names).stream()
        .filter(piece -> cursor <= piece.end())
        .findFirst()
        .orElseThrow();
  }

  /** The same commands, but that each body of {@code %%java} is read as such a cell. */
  static List<Command> withBodiesRead(List<Command> commands, Collection<String> names) {
    List<Command> all = new ArrayList<>();
    for (Command command : commands) {
      String body = Objects.toString(command.body(), "");
      boolean isJava = command.name().equals("java") && command.line().isBlank() && !body.isBlank();
      all.addAll(isJava ? parse(body, names) : List.of(command));
    }
    return all;
  }

  /**
   * Cuts a cell at its commands. One stands where a statement could begin, since elsewhere % and !
   * are operators. A magic's name is enough after a statement that only lacks its semicolon.
   */
  private static List<Piece> pieces(String code, Collection<String> names) {
    List<Piece> pieces = new ArrayList<>();
    Matcher token = TOKEN.matcher(code);
    int start = 0;
    int depth = 0;
    char last = ';';
    for (int at = 0; at < code.length(); ) {
      String line = at == 0 || code.charAt(at - 1) == '\n' ? lineFrom(code, at) : "";
      boolean isBetween = ";{}".indexOf(last) >= 0;
      boolean isMagic =
          PythonCell.isOurs(line, names)
              || TIME.matcher(line).matches()
              || LOAD.matcher(line).matches();
      boolean isCommand = CellParser.isCommand(line) && !NEGATION.matcher(line).matches();
      if (depth > 0 ? isBetween && isMagic : isMagic || (isBetween && isCommand)) {
        pieces.add(new Piece(true, start, at, false));
        start = CellParser.endOfCommand(code, at);
        pieces.add(new Piece(TIME.matcher(line).matches(), at, start, depth > 0));
        at = start;
        last = ';';
      } else if (token.region(at, code.length()).lookingAt()) {
        if (token.group("blank") == null) {
          last = code.charAt(at);
          depth += "([{".indexOf(last) >= 0 ? 1 : ")]}".indexOf(last) >= 0 ? -1 : 0;
        }
        at = token.end();
      }
    }
    pieces.add(new Piece(true, start, code.length(), false));
    return pieces;
  }

  private static String lineFrom(String code, int start) {
    int end = code.indexOf('\n', start);
    return code.substring(start, end < 0 ? code.length() : end);
  }

  private static int lineAt(String code, int offset) {
    return 1 + (int) code.chars().limit(offset).filter(character -> character == '\n').count();
  }
}
