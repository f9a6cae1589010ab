package dev.iagent.grammar;

import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a cell from the top: commands, in order, until the first line that is not one. */
public final class CellParser {
  private static final Pattern QUOTED_OR_WIDE_SPACE = Pattern.compile("'[^']*'|\"[^\"]*\"|\u3000");
  private static final Pattern UNFINISHED =
      Pattern.compile("(?<!<)<<-?\\s*[\\p{L}_'\"]|(;\\s*(do|then)|[|{(]|&&)\\s*$");
  public static final int MAX_CHARACTERS = 2_000_000;

  // The full-width forms are what a Chinese keyboard types.
  private static final Pattern MAGIC =
      Pattern.compile("([%％]{1,2})([A-Za-z_][\\w-]*|\\p{L}+|$)(.*)", Pattern.DOTALL);
  private static final Pattern SPACED_MAGIC = Pattern.compile("[%％]{1,2}\\h+(\\w{3,})(\\h.*)?");
  private static final Pattern QUESTION = Pattern.compile("[?？](?:[%％]+(\\w+))?");
  private static final Pattern STRAY_ARGUMENT = Pattern.compile("\\w+=\\S+|\\w+=[\"'].*[\"']");
  private static final Pattern SHELL = Pattern.compile("[!！](.*)", Pattern.DOTALL);
  private static final Pattern IMAGE = Pattern.compile("!\\[[^\\]]*][(\\[]");
  private static final Pattern JSON_CALL =
      Pattern.compile("(--into[\\h=]+\\S+\\h+)?[^\\h{]+\\h*(?=\\{)");
  private static final Pattern COMMAND_LINES =
      Pattern.compile("(?s)\\h*(?:[%％]{2}.*|[!！](?:[^\\n]*\\\\\\n)*+[^\\n]*|[^\\n]*)");
  private static final Pattern INDENT = Pattern.compile("^[\\h\\u200B\\uFEFF]+");
  // What nbgrader puts around an answer is no part of a task.
  private static final Pattern NBGRADER_MARKS =
      Pattern.compile(
          "\\A(### BEGIN SOLUTION|# YOUR (CODE|ANSWER) HERE)\\h*\\n|(?m:^)### END SOLUTION\\s*\\z");
  private static final Set<String> CONTINUED = Set.of("agent", "note");
  // What other agents' users type from habit.
  private static final Map<String, String> SLASH_COMMANDS =
      Map.of("/help", "help", "/clear", "reset", "/history", "history", "/stats", "usage");

  private final Collection<String> names;
  private final Deque<String> lines;
  private final List<Command> commands = new ArrayList<>();

  private CellParser(String code, Collection<String> names) {
    this.names = names;
    this.lines = new ArrayDeque<>(List.of(code.split("\r\n?|\n", -1)));
  }

  /**
   * Reads a whole cell, so that a slip in it is found before any of it runs.
   *
   * @param names those of the magics
   */
  public static List<Command> parse(String code, Collection<String> names) {
    if (code.length() > MAX_CHARACTERS) {
      throw new IagentException(
          "The cell is longer than {#0} character(s).",
          "Put the text in a file, and ask the agent to read it.",
          MAX_CHARACTERS);
    }
    if (isOneHtmlComment(code.strip())) {
      return List.of();
    }
    Matcher question = QUESTION.matcher(code.strip());
    if (question.matches()) {
      return List.of(new Command("help", Objects.requireNonNullElse(question.group(1), ""), null));
    }
    var parser = new CellParser(code, names);
    parser.readCommands();
    return parser.commands;
  }

  /** Whether a line, wherever in the cell it stands, has the form of a command. */
  public static boolean isCommand(String line) {
    String text = unindented(line);
    return MAGIC.matcher(text).matches()
        || (SHELL.matcher(text).matches() && !IMAGE.matcher(text).lookingAt());
  }

  /**
   * Where the last line ends of the command at {@code start}, amid code. It may have a body, JSON
   * of several lines, or lines that a backslash joins.
   */
  static int endOfCommand(String code, int start) {
    Matcher lines = COMMAND_LINES.matcher(code).region(start, code.length());
    int end = lines.lookingAt() ? lines.end() : start;
    if (code.substring(start, end).strip().matches("[%％]tool\\h+" + JSON_CALL + ".*")) {
      int close = Json.endOfBrackets(code, code.indexOf('{', start));
      end = close < 0 ? -1 : code.indexOf('\n', close);
    }
    return end < 0 ? code.length() : end;
  }

  private void readCommands() {
    while (!lines.isEmpty()) {
      Optional<String> next = lines.stream().filter(line -> !isSkipped(line)).findFirst();
      if (next.isPresent() && isCommand(next.get())) {
        while (isSkipped(lines.getFirst())) {
          lines.removeFirst();
        }
        readCommand(unindented(lines.removeFirst()));
      } else {
        readText(next);
      }
    }
  }

  private void readCommand(String line) {
    Matcher magic = MAGIC.matcher(line);
    if (!magic.matches()) {
      readShellCommand(line.substring(1));
      return;
    }
    String name = known(Keyboards.plain(magic.group(2)));
    String arguments = unindented(magic.group(3));
    if (magic.group(3).matches("[?？]\\s*") || arguments.strip().equals("--help")) {
      commands.add(new Command("help", name, null));
    } else if (magic.group(1).length() == 2) {
      commands.add(new Command(name, arguments, rest()));
    } else {
      commands.add(new Command(name, name.equals("tool") ? wholeJson(arguments) : arguments, null));
    }
  }

  private void readShellCommand(String command) {
    if (command.isBlank()) {
      throw new IagentException("There is no command after the !.", "Try !ls, for example.");
    }
    var whole = new StringBuilder(unindented(command));
    // As in a shell. Read as a task, the next line would be paid for.
    while (whole.charAt(whole.length() - 1) == '\\' && !lines.isEmpty()) {
      whole.append('\n').append(lines.removeFirst());
    }
    if (goesOn(whole.toString()) && lines.stream().anyMatch(line -> !isSkipped(line))) {
      throw new IagentException(
          "The command after the ! goes on past its line.",
          "For a command of several lines, start the cell with %%tool bash.");
    }
    String plain = withPlainSpaces(whole.toString());
    commands.add(
        PipCommand.arguments(plain)
            .map(words -> new Command("pip", words, null))
            .orElse(new Command("tool", "bash", plain)));
  }

  private void readText(Optional<String> firstLine) {
    String text = NBGRADER_MARKS.matcher(rest()).replaceAll("");
    Command last = commands.isEmpty() ? null : commands.get(commands.size() - 1);
    if (last != null && CONTINUED.contains(last.name())) {
      commands.set(commands.size() - 1, new Command(last.name(), last.line(), text));
    } else if (firstLine.isPresent()) {
      refuseSlip(unindented(firstLine.get()).strip(), last);
      commands.add(new Command("agent", "", text));
    }
  }

  /** Takes more lines, if the arguments open a JSON object, up to its closing brace. */
  private String wholeJson(String arguments) {
    Matcher call = JSON_CALL.matcher(arguments);
    if (!call.lookingAt() || Json.endOfBrackets(arguments, call.end()) >= 0) {
      return arguments;
    }
    String all = arguments + "\n" + rest();
    int end = Json.endOfBrackets(all, call.end());
    if (end < 0) {
      throw new UnfinishedException();
    }
    int lineEnd = all.indexOf('\n', end);
    if (lineEnd < 0) {
      return all;
    }
    lines.addAll(List.of(all.substring(lineEnd + 1).split("\n", -1)));
    return all.substring(0, lineEnd);
  }

  private String known(String name) {
    if (names.contains(name)) {
      return name;
    }
    Text remedy =
        Set.of("bash", "sh").contains(name)
            ? Text.of("Use !command, or %%tool bash and a body.")
            : Spelling.nearest(name, names)
                .map(nearest -> Text.of("Did you mean {0}?", "%" + nearest))
                .orElse(
                    Text.of("%lsmagic lists them, and %agent before this text makes it a task."));
    throw new IagentException(
        Text.of("There is no magic named %{0}.", Texts.cutEnd(name, 80)), remedy);
  }

  /** Refuses a task whose first line was surely meant as a command, or as part of the last one. */
  private void refuseSlip(String line, @Nullable Command last) {
    Matcher spaced = SPACED_MAGIC.matcher(line);
    Optional<String> meant =
        spaced.matches()
            ? Spelling.nearest(spaced.group(1), names)
            : Optional.ofNullable(SLASH_COMMANDS.get(line));
    if (meant.isPresent()) {
      throw new IagentException(
          spaced.matches() ? "There is a space after the %." : "Commands start with % here.",
          "Write %{0}, or put %agent before this text to make it a task.",
          meant.get());
    }
    if (last != null && STRAY_ARGUMENT.matcher(line).matches()) {
      throw new IagentException(
          "{0} is on a line of its own.",
          "Move it up to the line of %{1}, or put %agent before this text to make it a task.",
          Texts.cutEnd(line, 60),
          last.name());
    }
  }

  private String rest() {
    String rest = String.join("\n", lines);
    lines.clear();
    return rest;
  }

  private static boolean isSkipped(String line) {
    String text = unindented(line);
    return text.isBlank() || text.startsWith("#");
  }

  private static boolean isOneHtmlComment(String cell) {
    return cell.startsWith("<!--") && cell.indexOf("-->") == cell.length() - "-->".length();
  }

  private static String unindented(String line) {
    return INDENT.matcher(line).replaceFirst("");
  }

  /** The cell stops in the middle of something, so that a console should wait for another line. */
  public static final class UnfinishedException extends IagentException {
    UnfinishedException() {
      super("The JSON after %tool is never closed.", "End it with a }.");
    }
  }

  /** Whether the shell would wait for more: a here-document, or an open loop, block or pipe. */
  private static boolean goesOn(String command) {
    return UNFINISHED.matcher(QUOTED_OR_WIDE_SPACE.matcher(command).replaceAll("''")).find();
  }

  /** With a Chinese keyboard's spaces as ordinary ones, except inside quotes. */
  private static String withPlainSpaces(String command) {
    return QUOTED_OR_WIDE_SPACE
        .matcher(command)
        .replaceAll(found -> found.group().length() == 1 ? " " : "$0");
  }

  /**
   * One thing that a cell asks for. A plain task is {@code %%agent}; {@code !ls} is {@code %%tool}.
   *
   * @param line what follows the name, as typed
   * @param body the rest of the cell, for {@code %%name}; plain lines that continue a task or note
   */
  public record Command(String name, String line, @Nullable String body) {}
}
