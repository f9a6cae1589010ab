package dev.iagent.tool.interpreters.jshell;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.VarSnippet;
import jdk.jshell.spi.SPIResolutionException;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a cell to JShell one snippet at a time, and words its errors in terms of the cell's lines.
 */
final class Snippets {
  private static final Pattern LEAD = Pattern.compile("(?:\\s++|//.*+|/\\*(?s:.*?)\\*/)*+");

  private static final Pattern PACKAGE = Pattern.compile(LEAD + "package\\s[^;]++;");

  private static final String PUBLIC = "public ";

  private final JShell shell;
  private final Engine engine;
  private final StackTraces traces;
  private final BooleanSupplier interrupted;
  private final Map<Snippet, Place> starts = new HashMap<>();
  private final Map<Snippet, String> comments = new HashMap<>();
  private int cells;

  Snippets(JShell shell, Engine engine, StackTraces traces, BooleanSupplier interrupted) {
    this.shell = shell;
    this.engine = engine;
    this.traces = traces;
    this.interrupted = interrupted;
  }

  /**
   * Runs a cell up to its first failure, and gives the value of a closing expression.
   *
   * @param count the cell's number, or 0
   * @param afterEach hears of each snippet that has run
   */
  @Nullable Object runCell(String code, int count, Consumer<Snippet> afterEach) {
    cells = count > 0 ? count : cells + 1;
    // A pasted file names its package, and all cells share one.
    Matcher named = PACKAGE.matcher(code);
    var start = new Place(cells, code, named.lookingAt() ? named.end() : 0);
    var declared = new ArrayList<Snippet>();
    Object value = null;
    for (String source = next(start); !source.isEmpty(); source = next(start)) {
      // JShell miscounts the lines of a snippet that begins with blank ones or comments.
      Matcher lead = LEAD.matcher(source);
      int skipped = lead.lookingAt() ? lead.end() : 0;
      for (Snippet snippet : evaluate(source.substring(skipped), start.plus(skipped))) {
        comments.put(snippet, source.substring(0, skipped));
        if (shell.status(snippet) == Snippet.Status.REJECTED) {
          throw rejection(snippet);
        }

        joinOverloads(snippet);
        Object given = valueOf(engine.takeOutcome());
        declared.add(snippet);
        afterEach.accept(snippet);
        value = isShown(snippet) ? given : null;
      }
      start = start.plus(source.length());
    }
    // JShell lets a method use what is not declared yet. By the cell's end, that is a slip.
    for (Snippet snippet : declared) {
      if (isUnresolved(snippet)) {
        throw rejection(snippet);
      }
    }
    return value;
  }

  /** Declares a variable that is ours, and not part of any cell. */
  void declare(String source) {
    evaluate(source, new Place(cells, source, 0));
    engine.takeOutcome();
  }

  /** The value of an expression that is ours, and not part of any cell. */
  @Nullable Object valueOf(String expression) {
    shell.eval(expression).stream()
        .findFirst()
        .map(SnippetEvent::snippet)
        .filter(VarSnippet.class::isInstance)
        .ifPresent(shell::drop);
    return valueOf(engine.takeOutcome());
  }

  /** The value, or else the failure, as its author should read it. */
  @Nullable Object valueOf(Engine.Outcome outcome) {
    if (outcome.thrown() instanceof SPIResolutionException unresolved) {
      // JShell has put this in the place of a method that it could not compile.
      throw shell
          .snippets()
          .filter(this::isUnresolved)
          .reduce((older, newer) -> newer)
          .map(this::rejection)
          .orElseGet(() -> traces.failure(unresolved));
    }
    if (outcome.thrown() != null) {
      throw traces.failure(outcome.thrown());
    }
    return outcome.value();
  }

  /** With the comments above it. */
  String sourceOf(Snippet snippet) {
    return comments.getOrDefault(snippet, "") + snippet.source();
  }

  private String next(Place start) {
    String rest = start.code().substring(start.offset());
    CompletionInfo info = shell.sourceCodeAnalysis().analyzeCompletion(rest);
    if (info.completeness() == Completeness.EMPTY) {
      return "";
    }
    if (info.completeness() == Completeness.COMPLETE_WITH_SEMI && info.remaining().isEmpty()) {
      return info.source(); // With that semicolon, which "import java.util.*" cannot do without.
    }
    // Unfinished code goes to the compiler whole, which says what is missing.
    return info.completeness().isComplete()
        ? rest.substring(0, rest.length() - info.remaining().length())
        : rest;
  }

  private List<Snippet> evaluate(String source, Place start) {
    List<SnippetEvent> events = interrupted.getAsBoolean() ? List.of() : shell.eval(source);
    List<Snippet> own =
        events.stream()
            .filter(event -> event.causeSnippet() == null)
            .map(SnippetEvent::snippet)
            .toList();
    // JShell makes every record public, and javac then wants its constructor to be so too.
    Optional<Diag> hidden =
        own.stream().flatMap(shell::diagnostics).filter(Snippets::wantsPublic).findFirst();
    if (hidden.isPresent()) {
      int at = (int) hidden.get().getPosition();
      return evaluate(
          new StringBuilder(source).insert(at, PUBLIC).toString(), start.inserting(at, PUBLIC));
    }
    own.forEach(snippet -> starts.put(snippet, start));
    // What depends on the new snippet has been compiled again too.
    for (SnippetEvent event : events) {
      engine.values.follow(event);
      Place place = starts.get(event.snippet());
      if (place != null && event.status().isDefined()) {
        traces.add(shell.sourceCodeAnalysis().wrapper(event.snippet()), place);
      }
    }
    if (interrupted.getAsBoolean()) {
      engine.takeOutcome();
      throw new Failure("interrupted", "");
    }
    return own;
  }

  private static boolean wantsPublic(Diag error) {
    return error.getCode().equals("compiler.err.invalid.canonical.constructor.in.record")
        && error.getMessage(Locale.ROOT).contains("was public");
  }

  /** JShell lets a method call an earlier overload only once that has been declared again. */
  private void joinOverloads(Snippet latest) {
    if (latest instanceof MethodSnippet method && isUnresolved(method)) {
      shell
          .methods()
          .filter(other -> other.name().equals(method.name()) && !other.equals(method))
          .findFirst()
          .ifPresent(this::declareAgain);
    }
  }

  private void declareAgain(Snippet old) {
    shell.drop(old);
    evaluate(old.source(), Objects.requireNonNull(starts.get(old)))
        .forEach(again -> comments.put(again, comments.get(old)));
  }

  private boolean isUnresolved(Snippet snippet) {
    Snippet.Status status = shell.status(snippet);
    return status == Snippet.Status.RECOVERABLE_DEFINED
        || status == Snippet.Status.RECOVERABLE_NOT_DEFINED;
  }

  private Failure rejection(Snippet snippet) {
    Place start = Objects.requireNonNull(starts.get(snippet));
    Stream<Fault> errors =
        shell.diagnostics(snippet).filter(Diag::isError).map(error -> fault(error, start));
    Stream<Fault> missing =
        snippet instanceof DeclarationSnippet declaration
            ? shell.unresolvedDependencies(declaration).map(name -> undeclared(name, start))
            : Stream.empty();
    List<Fault> faults =
        Stream.concat(errors, missing)
            .distinct()
            .sorted(Comparator.comparingInt(fault -> fault.place().offset()))
            .toList();
    return new Failure(
        "CompileError",
        faults.isEmpty() ? "" : faults.get(0).message(),
        faults.stream()
            .map(fault -> fault.place().pointOut() + "\nerror: " + fault.message())
            .collect(Collectors.joining("\n")));
  }

  private static Fault fault(Diag error, Place start) {
    // The location that javac adds is a class of JShell's making.
    String message = error.getMessage(Locale.ROOT).replaceAll("\n *location: class *(?=\n|$)", "");
    return new Fault(start.plus(error.getPosition()), message);
  }

  /** JShell gives only words such as "method f(int)", so the name's first use is looked for. */
  private static Fault undeclared(String what, Place start) {
    String name = what.replaceFirst("^\\w+ ", "").replaceFirst("\\(.*", "");
    var use = Pattern.compile("(?U)\\b" + Pattern.quote(name) + "\\b").matcher(start.code());
    Place place = use.find(start.offset()) ? start.plus(use.start() - start.offset()) : start;
    return new Fault(place, "cannot find " + what);
  }

  private static boolean isShown(Snippet snippet) {
    return switch (snippet.subKind()) {
      case VAR_VALUE_SUBKIND, OTHER_EXPRESSION_SUBKIND, TEMP_VAR_EXPRESSION_SUBKIND -> true;
      default -> false;
    };
  }

  private record Fault(Place place, String message) {}
}
