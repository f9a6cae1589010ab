package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.cell.render.Output;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.JavaCell;
import dev.iagent.grammar.PlainCells;
import dev.iagent.grammar.PythonCell;
import dev.iagent.grammar.ToolCallSyntax;
import dev.iagent.session.Workbenches;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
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
record TypingHelp(
    Map<String, Magic> magics,
    Help help,
    Path folder,
    Workbenches workbenches,
    PlainCells plainCells) {
  private static final Pattern CODE_MAGIC = Pattern.compile("(?m)^\\h*[%％]{2}(python|java)\\h*\\n");
  private static final Pattern MAGIC_LINE = Pattern.compile("\\h*([%％]{1,2})(\\w*)(.*)");
  private static final Pattern WORD_START = Pattern.compile("(?<=^|\\h)(?!\\h)|(?=[@＠])");
  private static final int MAX_WORDS_IN_PATH = 8;
  private static final Pattern SPACES = Pattern.compile("\\h+");

  /** The code that the cursor is in, which starts at an offset in the cell. */
  private record Code(Interpreter interpreter, String text, int start, int cursor) {
    JsonNode ask(String kind, int detail) {
      return interpreter.helpTyping(kind, text, text.codePointCount(0, cursor - start), detail);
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
    JsonNode found = inCode.get().ask("complete", 0);
    Map<String, Completions.Kind> kinds = new HashMap<>();
    found
        .path("kinds")
        .forEachEntry(
            (match, kind) ->
                kinds.put(
                    match,
                    new Completions.Kind(
                        kind.path("type").asText("text"), kind.path("signature").asText(""))));
    Stream<String> magicNames =
        code.startsWith("%", ours.start()) ? ours.matches().stream() : Stream.empty();
    List<String> matches =
        Stream.concat(magicNames, found.path("matches").valueStream().map(JsonNode::asText))
            .distinct()
            .toList();
    return found.path("matches").isEmpty()
        ? new Completions(matches, ours.start(), cursor, kinds)
        : new Completions(
            matches,
            inCode.get().offset(found.path("start")),
            inCode.get().offset(found.path("end")),
            kinds);
  }

  Map<String, Object> inspect(String code, int cursor, int detail) {
    Optional<JsonNode> ofCode = codeAt(code, cursor).map(inCode -> inCode.ask("inspect", detail));
    if (ofCode.isPresent()) {
      return ofCode.filter(JsonNode::isObject).map(Json::toMap).orElse(Map.of());
    }
    Output page = inspectMagic(code, cursor).orElse(null);
    return page == null ? Map.of() : Map.of("text/html", page.html(), "text/plain", page.text());
  }

  private Optional<Code> codeAt(String code, int cursor) {
    String line =
        code.substring(code.lastIndexOf('\n', cursor - 1) + 1).lines().findFirst().orElse("");
    if (PythonCell.isOurs(line, names())) {
      return Optional.empty();
    }
    Matcher magic = CODE_MAGIC.matcher(code).region(0, cursor);
    if (magic.find()) {
      PlainCells language = PlainCells.valueOf(magic.group(1).toUpperCase(Locale.ROOT));
      return codeFrom(magic.end(), language, code, cursor);
    }
    boolean inOurBody =
        code.lines().anyMatch(each -> each.startsWith("%%") && PythonCell.isOurs(each, names()));
    return plainCells == PlainCells.TASKS || inOurBody
        ? Optional.empty()
        : codeFrom(0, plainCells, code, cursor);
  }

  /** IPython reads magics itself. Java is shown only what stands between two of them. */
  private Optional<Code> codeFrom(int start, PlainCells language, String code, int cursor) {
    Interpreter interpreter = workbenches.interpreters().of(language);
    String text = code.substring(start);
    if (language == PlainCells.PYTHON) {
      return Optional.of(new Code(interpreter, text, start, cursor));
    }
    JavaCell.Piece piece = JavaCell.pieceAt(text, cursor - start, names());
    return Optional.of(
            new Code(
                interpreter,
                text.substring(piece.start(), piece.end()),
                start + piece.start(),
                cursor))
        .filter(any -> piece.isJava());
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
          candidates(line, new Typing(before, word, folder, workbenches)).stream()
              .filter(candidate -> unquoted(candidate).startsWith(word))
              .toList();
    }
    // An editor may have closed the quote already.
    boolean isClosed =
        !matches.isEmpty()
            && line.substring(start).matches("[^'\"]*['\"][^'\"]*")
            && code.substring(cursor).matches("(?s)['\"].*");
    return new Completions(
        matches, cursor - (line.length() - start), isClosed ? cursor + 1 : cursor, Map.of());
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
      return magics.values().stream()
          .filter(magic -> percents.length() == 1 || magic.takesBody())
          .map(magic -> percents + magic.name())
          .toList();
    }
    Magic magic = magics.get(typed.group(2));
    if (magic == null) {
      return List.of();
    }
    List<Flag> flags = magic.declaration().flags();
    if (typing.word().startsWith("-")) {
      return flags.stream().map(Flag::typed).toList();
    }
    return flags.stream()
            .anyMatch(flag -> typing.follows(flag) && flag.value().matches(".*(FILE|PATH).*"))
        ? typing.files()
        : magic.suggest(typing);
  }

  private List<String> names() {
    return List.copyOf(magics.keySet());
  }

  private Optional<Output> inspectMagic(String code, int cursor) {
    int start = code.lastIndexOf('\n', cursor - 1) + 1;
    String line = code.substring(start).lines().findFirst().orElse("");
    Matcher typed = MAGIC_LINE.matcher(line);
    if (!typed.matches()) {
      return help.on(line.startsWith("!") ? "bash" : line.strip());
    }
    boolean pastTheName = cursor - start > typed.end(2);
    String subject = ToolCallSyntax.toolIn(typed.group(3));
    boolean namesASubject = Set.of("tool", "help").contains(typed.group(2));
    return (pastTheName && namesASubject ? help.on(subject) : Optional.<Output>empty())
        .or(() -> help.on(typed.group(2)));
  }

  /** A body goes on until an empty line, and JSON until its closing brace. */
  boolean isComplete(String code) {
    boolean startsWithOurs = PythonCell.isOurs(code.lines().findFirst().orElse(""), names());
    Optional<Code> last =
        plainCells == PlainCells.TASKS || startsWithOurs
            ? Optional.empty()
            : codeFrom(0, plainCells, code, code.length());
    if (last.isPresent()) {
      return last.get().ask("is_complete", 0).path("complete").asBoolean(true);
    }
    try {
      CellParser.parse(code, names());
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
