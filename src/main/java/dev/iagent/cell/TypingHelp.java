package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.cell.render.Output;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.PythonCell;
import dev.iagent.grammar.ToolCallSyntax;
import dev.iagent.session.Interpreters;
import dev.iagent.session.Session;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What Tab, Shift-Tab and a console's Enter do. Magics are known from their declarations, and code
 * is its interpreter's.
 */
record TypingHelp(Magics magics, Session session, boolean speaksPython) {
  private static final Pattern CODE_MAGIC = Pattern.compile("(?m)^\\h*[%％]{2}(python|java)\\h*\\n");
  private static final Pattern MAGIC_LINE = Pattern.compile("\\h*([%％]{1,2})(\\w*)(.*)");
  private static final Pattern WORD_START = Pattern.compile("(?<=^|\\h)(?!\\h)|(?=[@＠])");
  private static final int MAX_WORDS_IN_PATH = 8;
  private static final Pattern SPACES = Pattern.compile("\\h+");

  /** The code that the cursor is in, which starts at an offset in the cell. */
  private record Code(Interpreter interpreter, String text, int start, int cursor) {
    JsonNode ask(String kind) {
      return interpreter.helpTyping(kind, text, text.codePointCount(0, cursor - start));
    }

    int offset(JsonNode codePoints) {
      return start + text.offsetByCodePoints(0, codePoints.asInt());
    }
  }

  Completions complete(String code, int cursor) {
    Completions ours = completeMagic(code, cursor);
    Optional<Code> inCode = codeAt(code, cursor);
    if (inCode.isEmpty()) {
      return ours;
    }
    JsonNode found = inCode.get().ask("complete");
    Stream<String> magicNames =
        code.startsWith("%", ours.start()) ? ours.matches().stream() : Stream.empty();
    List<String> matches =
        Stream.concat(magicNames, found.path("matches").valueStream().map(JsonNode::asText))
            .distinct()
            .toList();
    return found.path("matches").isEmpty()
        ? new Completions(matches, ours.start(), cursor)
        : new Completions(
            matches,
            inCode.get().offset(found.path("start")),
            inCode.get().offset(found.path("end")));
  }

  Map<String, Object> inspect(String code, int cursor) {
    return codeAt(code, cursor)
        .map(inCode -> inCode.ask("inspect"))
        .map(help -> help.isObject() ? Json.toMap(help) : Map.<String, Object>of())
        .or(
            () ->
                inspectMagic(code, cursor)
                    .map(help -> Map.of("text/html", help.html(), "text/plain", help.text())))
        .orElse(Map.of());
  }

  private Optional<Code> codeAt(String code, int cursor) {
    String line =
        code.substring(code.lastIndexOf('\n', cursor - 1) + 1).lines().findFirst().orElse("");
    if (PythonCell.isOurs(line, magics.names())) {
      return Optional.empty();
    }
    Matcher magic = CODE_MAGIC.matcher(code).region(0, cursor);
    if (magic.find()) {
      Interpreters both = session.workbench().interpreters();
      return Optional.of(
          new Code(
              magic.group(1).equals("java") ? both.java() : both.python(),
              code.substring(magic.end()),
              magic.end(),
              cursor));
    }
    boolean inOurBody =
        code.lines()
            .anyMatch(each -> each.startsWith("%%") && PythonCell.isOurs(each, magics.names()));
    return speaksPython && !inOurBody
        ? Optional.of(new Code(session.workbench().interpreters().python(), code, 0, cursor))
        : Optional.empty();
  }

  /**
   * A path may have spaces and quotes in it, and an @ may follow Chinese with no space. The longest
   * reading that fits wins.
   */
  private Completions completeMagic(String code, int cursor) {
    String line = code.substring(code.lastIndexOf('\n', cursor - 1) + 1, cursor);
    List<Integer> starts = WORD_START.matcher(line).results().map(MatchResult::start).toList();
    int start = line.length();
    List<String> matches = List.of();
    for (int i = Math.max(0, starts.size() - MAX_WORDS_IN_PATH);
        i < starts.size() && matches.isEmpty();
        i++) {
      start = starts.get(i);
      String word = unquoted(line.substring(start)).replaceFirst("^＠", "@");
      List<String> before = SPACES.splitAsStream(line.substring(0, start).strip()).skip(1).toList();
      matches =
          candidates(line, new Typing(before, word, session)).stream()
              .filter(candidate -> unquoted(candidate).startsWith(word))
              .toList();
    }
    // An editor may have closed the quote already.
    boolean isClosed =
        !matches.isEmpty()
            && line.substring(start).matches("[^'\"]*['\"][^'\"]*")
            && code.substring(cursor).matches("(?s)['\"].*");
    return new Completions(
        matches, cursor - (line.length() - start), isClosed ? cursor + 1 : cursor);
  }

  private static String unquoted(String word) {
    return word.replaceAll("['\"“”‘’]|\\\\(?= )", "");
  }

  private List<String> candidates(String line, Typing typing) {
    Matcher typed = MAGIC_LINE.matcher(line);
    if (!typed.matches()) {
      return typing.workspaceFiles(line.startsWith("!") ? "" : "@");
    }
    String percents = typed.group(1);
    if (typed.group(3).isEmpty()) {
      return magics.all().stream()
          .filter(magic -> percents.length() == 1 || magic.takesBody())
          .map(magic -> percents + magic.name)
          .toList();
    }
    return magics
        .named(typed.group(2))
        .map(
            magic ->
                typing.word().startsWith("-")
                    ? magic.flags.stream().map(Flag::typed).toList()
                    : magic.suggest(typing))
        .orElse(List.of());
  }

  private Optional<Output> inspectMagic(String code, int cursor) {
    int start = code.lastIndexOf('\n', cursor - 1) + 1;
    String line = code.substring(start).lines().findFirst().orElse("");
    Matcher typed = MAGIC_LINE.matcher(line);
    if (!typed.matches()) {
      return Help.on(line.startsWith("!") ? "bash" : line.strip(), magics.all(), session);
    }
    boolean pastTheName = cursor - start > typed.end(2);
    String subject = ToolCallSyntax.toolIn(typed.group(3));
    boolean namesASubject = Set.of("tool", "help").contains(typed.group(2));
    return (pastTheName && namesASubject
            ? Help.on(subject, magics.all(), session)
            : Optional.<Output>empty())
        .or(() -> Help.on(typed.group(2), magics.all(), session));
  }

  /** A body goes on until an empty line, and JSON until its closing brace. */
  boolean isComplete(String code) {
    if (speaksPython && !PythonCell.isOurs(code.lines().findFirst().orElse(""), magics.names())) {
      return session
          .workbench()
          .interpreters()
          .python()
          .helpTyping("is_complete", code, 0)
          .path("complete")
          .asBoolean(true);
    }
    try {
      CellParser.parse(code, magics.names());
    } catch (IagentException e) {
      return !(e instanceof CellParser.UnfinishedException);
    }
    boolean hasBody =
        code.lines()
            .map(MAGIC_LINE::matcher)
            .anyMatch(m -> m.matches() && m.group(1).length() == 2);
    return !hasBody || code.substring(code.lastIndexOf('\n') + 1).isBlank();
  }
}
