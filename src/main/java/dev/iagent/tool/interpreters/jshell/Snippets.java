package dev.iagent.tool.interpreters.jshell;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.EvalException;
import jdk.jshell.ExpressionSnippet;
import jdk.jshell.JShell;
import jdk.jshell.JShellException;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.UnresolvedReferenceException;

/**
 * Feeds a cell to JShell one snippet at a time, and words failures in terms of the cell's lines.
 */
final class Snippets {
  private static final int MAX_FRAMES = 10;
  private static final Pattern LEAD = Pattern.compile("(?:\\s++|//.*+|/\\*(?s:.*?)\\*/)*+");

  private final JShell shell;
  private final BooleanSupplier interrupted;
  // By the name that stack traces give a snippet.
  private final Map<String, Place> starts = new HashMap<>();
  private final Map<Snippet, String> comments = new HashMap<>();
  private int cells;

  Snippets(JShell shell, BooleanSupplier interrupted) {
    this.shell = shell;
    this.interrupted = interrupted;
  }

  /**
   * Runs a cell up to its first failure, and gives the value of a closing expression.
   *
   * @param count the cell's number, or 0
   * @param afterEach hears of each snippet that has run
   */
  String runCell(String code, int count, Consumer<Snippet> afterEach) {
    cells = count > 0 ? count : cells + 1;
    var start = new Place(cells, code, 0);
    var declared = new ArrayList<Snippet>();
    String value = "";
    for (String source = next(start); !source.isEmpty(); source = next(start)) {
      // JShell miscounts the lines of a snippet that begins with blank ones or comments.
      Matcher lead = LEAD.matcher(source);
      int skipped = lead.lookingAt() ? lead.end() : 0;
      for (SnippetEvent event : evaluate(source.substring(skipped))) {
        starts.put("#" + event.snippet().id(), start.plus(skipped));
        comments.put(event.snippet(), source.substring(0, skipped));
        check(event);
        declared.add(event.snippet());
        afterEach.accept(event.snippet());
        value = isShown(event.snippet()) ? Objects.requireNonNullElse(event.value(), "") : "";
      }
      start = start.plus(source.length());
    }
    // JShell lets a method use what is not declared yet. By the cell's end, that is a slip.
    declared.stream().filter(this::isUnresolved).findFirst().ifPresent(this::reject);
    return value;
  }

  /** With the comments above it. */
  String sourceOf(Snippet snippet) {
    return comments.getOrDefault(snippet, "") + snippet.source();
  }

  /** Runs a statement that is ours, and not part of any cell. */
  void runStatement(String source) {
    evaluate(source).forEach(this::check);
  }

  private String next(Place start) {
    String rest = start.code().substring(start.offset());
    CompletionInfo info = shell.sourceCodeAnalysis().analyzeCompletion(rest);
    if (info.completeness() == Completeness.EMPTY) {
      return "";
    }
    // Unfinished code goes to the compiler whole, which says what is missing.
    return info.completeness().isComplete()
        ? rest.substring(0, rest.length() - info.remaining().length())
        : rest;
  }

  private List<SnippetEvent> evaluate(String source) {
    List<SnippetEvent> events = interrupted.getAsBoolean() ? List.of() : shell.eval(source);
    if (interrupted.getAsBoolean()) {
      throw new Failure("interrupted", "");
    }
    return events.stream().filter(event -> event.causeSnippet() == null).toList();
  }

  private void check(SnippetEvent event) {
    if (event.status() == Snippet.Status.REJECTED) {
      reject(event.snippet());
    }
    if (event.exception() instanceof EvalException thrown) {
      String type = thrown.getExceptionClassName();
      throw new Failure(type.replaceFirst(".*[.$]", ""), trace(thrown));
    }
    if (event.exception() instanceof UnresolvedReferenceException unresolved) {
      reject(unresolved.getSnippet());
    }
  }

  private boolean isUnresolved(Snippet snippet) {
    Snippet.Status status = shell.status(snippet);
    return status == Snippet.Status.RECOVERABLE_DEFINED
        || status == Snippet.Status.RECOVERABLE_NOT_DEFINED;
  }

  private void reject(Snippet snippet) {
    Place start = Objects.requireNonNull(starts.get("#" + snippet.id()));
    Stream<String> errors =
        shell.diagnostics(snippet).filter(Diag::isError).map(error -> describe(error, start));
    Stream<String> missing =
        snippet instanceof DeclarationSnippet declaration
            ? shell.unresolvedDependencies(declaration).map(name -> undeclared(name, start))
            : Stream.empty();
    throw new Failure(
        "CompileError", Stream.concat(errors, missing).collect(Collectors.joining("\n")));
  }

  private static String describe(Diag error, Place start) {
    // The location that javac adds is a class of JShell's making.
    String message = error.getMessage(Locale.ROOT).replaceAll("\n *location: class *(?=\n|$)", "");
    return start.plus(error.getPosition()).describe() + "\nerror: " + message;
  }

  /** JShell gives only words such as "method f(int)", so the name's first use is looked for. */
  private static String undeclared(String what, Place start) {
    String name = what.replaceFirst("^\\w+ ", "").replaceFirst("\\(.*", "");
    var use = Pattern.compile("(?U)\\b" + Pattern.quote(name) + "\\b").matcher(start.code());
    Place place = use.find(start.offset()) ? start.plus(use.start() - start.offset()) : start;
    return place.describe() + "\nerror: cannot find " + what;
  }

  private String trace(EvalException thrown) {
    String message = thrown.getMessage() == null ? "" : ": " + thrown.getMessage();
    String type = thrown.getExceptionClassName().replaceFirst("^(REPL|dev\\.iagent)\\..*\\$", "");
    String frames =
        Arrays.stream(thrown.getStackTrace())
            .flatMap(this::placeOf)
            .limit(MAX_FRAMES)
            .map(place -> "\n  at " + place.describe())
            .collect(Collectors.joining());
    JShellException cause = thrown.getCause();
    return type
        + message
        + frames
        + (cause instanceof EvalException inner ? "\nCaused by " + trace(inner) : "");
  }

  private Stream<Place> placeOf(StackTraceElement frame) {
    return Stream.ofNullable(starts.get(frame.getFileName()))
        .map(start -> start.down(frame.getLineNumber() - 1));
  }

  private static boolean isShown(Snippet snippet) {
    boolean expression =
        snippet instanceof ExpressionSnippet
            || snippet.subKind() == Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND;
    return expression && !snippet.source().stripTrailing().endsWith(";");
  }

  /** A position in the code of a cell. */
  record Place(int cell, String code, int offset) {

    Place plus(long characters) {
      return new Place(cell, code, (int) Math.min(code.length(), offset + Math.max(0, characters)));
    }

    /** The start of a later line. */
    Place down(int lines) {
      int start = offset;
      for (int i = 0; i < lines && code.indexOf('\n', start) >= 0; i++) {
        start = code.indexOf('\n', start) + 1;
      }
      return new Place(cell, code, start);
    }

    /** The line's number, and under that its text. */
    String describe() {
      long line = 1 + code.chars().limit(offset).filter(character -> character == '\n').count();
      String text =
          code.substring(code.lastIndexOf('\n', offset - 1) + 1).lines().findFirst().orElse("");
      return "<cell " + cell + ">, line " + line + "\n    " + Texts.cutEnd(text.strip(), 200);
    }
  }

  /** Code that did not run to its end. The message is the report for its author. */
  static final class Failure extends RuntimeException {
    private final String word;

    Failure(String word, String report) {
      super(report);
      this.word = word;
    }

    /** Its "message" is the report's main line, without the name of an exception. */
    ObjectNode toJson() {
      List<String> lines = Objects.requireNonNullElse(getMessage(), "").lines().toList();
      String main =
          lines.stream()
              .filter(line -> line.startsWith("error: "))
              .findFirst()
              .orElse(lines.isEmpty() ? "" : lines.get(0));
      ObjectNode error = Json.object().put("name", word);
      lines.forEach(error.putArray("traceback")::add);
      return error.put("message", main.replaceFirst("^[\\w.$]+(: |$)", ""));
    }
  }
}
