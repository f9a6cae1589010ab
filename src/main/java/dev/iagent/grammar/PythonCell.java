package dev.iagent.grammar;

import dev.iagent.grammar.CellParser.Command;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a cell of the Python kernel: our magics from the top, and all the rest as Python. */
public final class PythonCell {
  /** The magics that IPython has too. */
  public static final Set<String> SHARED_NAMES = Set.of("config", "history", "reset", "lsmagic");

  private static final Pattern MAGIC = Pattern.compile("[%％]{1,2}([A-Za-z_]\\w*)(?:[\\h?？](.*))?");
  private static final Pattern IPYTHONS_OPTION =
      Pattern.compile("(.*\\h)?-[a-z]+(\\h.*)?|(in|out|array|dhist)\\b.*|[~\\d].*[-/:].*");
  private static final Pattern IPYTHONS_CLASS =
      Pattern.compile("[A-Z][a-z]\\w*(\\..*)?|\\w+\\.\\w+\\h*=.*");

  private PythonCell() {}

  public static List<Command> parse(String code, Collection<String> names) {
    List<String> lines = new ArrayList<>(List.of(code.split("\r\n?|\n", -1)));
    List<Command> commands = new ArrayList<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.isBlank() || line.startsWith("#")) {
        continue;
      }
      if (!isOurs(line, names) || (line.startsWith("%pip") && line.matches(".*[{$].*"))) {
        // A cell magic of IPython's must be its first line.
        int start = line.startsWith("%%") ? i : 0;
        commands.add(
            new Command("python", "", String.join("\n", lines.subList(start, lines.size()))));
        break;
      }
      String rest = String.join("\n", lines.subList(i, lines.size()));
      String command = rest.substring(0, CellParser.endOfCommand(rest, 0));
      commands.addAll(CellParser.parse(command, names));
      // As comments, so that Python counts lines as the reader does.
      lines.subList(i, i + (int) command.lines().count()).replaceAll(done -> "# " + done);
    }
    return commands;
  }

  /** Whether a line is one of our magics. */
  public static boolean isOurs(String line, Collection<String> names) {
    Matcher magic = MAGIC.matcher(line.strip());
    return magic.matches()
        && names.contains(magic.group(1))
        && !isIpythons(
            new Command(magic.group(1), Objects.requireNonNullElse(magic.group(2), ""), null));
  }

  /** Whether a magic that both have is written as IPython's, like {@code %reset -f}. */
  public static boolean isIpythons(Command command) {
    Pattern theirs = command.name().equals("config") ? IPYTHONS_CLASS : IPYTHONS_OPTION;
    return SHARED_NAMES.contains(command.name())
        && theirs.matcher(command.line().strip()).matches();
  }
}
