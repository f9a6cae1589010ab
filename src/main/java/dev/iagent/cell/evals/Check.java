package dev.iagent.cell.evals;

import dev.iagent.grammar.Keyboards;
import dev.iagent.grammar.PlainCells;
import dev.iagent.grammar.Words;
import dev.iagent.session.Values;
import dev.iagent.util.IagentException;
import dev.iagent.util.Regexes;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A claim about a run, or about the workspace that it left. */
public record Check(Kind kind, String argument, boolean negated) {
  private static final Pattern QUOTED = Pattern.compile("[\"'“‘].*[\"'”’]");
  private static final int MAX_SHOWN_LENGTH = 200;
  private static final String NOT = "not";

  /** What can be claimed. */
  public enum Kind {
    CONTAINS("contains", "TEXT"),
    EQUALS("equals", "TEXT"),
    MATCHES("matches", "REGEX"),
    CALLED("called", "TOOL"),
    FILE("file", "PATH"),
    SHELL("shell", "CMD"),
    MAX_STEPS("max-steps", "N"),
    PYTHON("python", "EXPR"),
    JAVA("java", "EXPR"),
    JUDGE("judge", "CRITERION");

    private final String word;
    private final String takes;

    Kind(String word, String takes) {
      this.word = word;
      this.takes = takes;
    }

    /** The language of its expression, if it takes one. */
    public Optional<PlainCells> language() {
      return Stream.of(PlainCells.values()).filter(each -> each.word().equals(word)).findFirst();
    }

    public static List<String> words() {
      return Stream.concat(Stream.of(values()).map(kind -> kind.word), Stream.of(NOT)).toList();
    }

    private static Kind named(String word) {
      return Stream.of(values())
          .filter(kind -> kind.word.equals(word))
          .findFirst()
          .orElseThrow(() -> unknown(word));
    }

    private static IagentException unknown(String word) {
      return new IagentException(
          word.isEmpty()
              ? Text.of("The check does not say what to check.")
              : Text.of("There is no kind of check named {0}.", Texts.cutEnd(word, 60)),
          Spelling.suggest(
              word, words(), Text.of("The kinds are {0}.", String.join(", ", words()))));
    }
  }

  /**
   * Reads {@code [not] KIND ARGUMENT}. The argument is kept as typed, unless it is one quoted word.
   */
  public static Check parse(String text) {
    var words = new Words(text);
    boolean negated = false;
    for (; words.peek().equals(NOT); words.next()) {
      negated = !negated;
    }
    Kind kind = Kind.named(Keyboards.plain(words.next()));
    String typed = words.rest().strip();
    var check =
        new Check(
            kind,
            kind.language().isPresent() && !typed.matches("\"[^\"]*\"|'[^']*'")
                ? typed
                : kind == Kind.MAX_STEPS ? Keyboards.plain(unquoted(typed)) : unquoted(typed),
            negated);
    check.refuseMisuse(typed);
    return check;
  }

  private static String unquoted(String typed) {
    if (!QUOTED.matcher(typed).matches()) {
      return typed;
    }
    var words = new Words(typed);
    String first = words.next();
    return words.hasNext() ? typed : first;
  }

  private void refuseMisuse(String typed) {
    if (argument.isBlank()) {
      throw new IagentException(
          "The check {0} needs its {1}.",
          "Write {0} {1}; after --check, put both in quotes.", kind.word, kind.takes);
    }
    if (typed.matches("(?s)(.*\\s)?--soft")) {
      throw new IagentException(
          "--soft is at the end of the check.", "Put it first, or quote the text that holds it.");
    }
    if (kind == Kind.CALLED && !argument.matches("\\S+")) {
      throw new IagentException("The check called takes one tool.", "Write a check for each.");
    }
    if (argument.contains("{{")) {
      return;
    }
    if (kind == Kind.MATCHES) {
      Regexes.compile(argument);
    }
    if (kind == Kind.MAX_STEPS && !argument.matches("0*[1-9]\\d{0,5}")) {
      throw new IagentException(
          "max-steps takes a whole number from 1 to 999999, not {0}.",
          "Write max-steps 3, for example.", Texts.cutEnd(argument, 60));
    }
  }

  /** The same with its {@code {{names}}} filled in, each as text whatever it holds. */
  Check with(Values values) {
    String filled =
        switch (kind) {
          case SHELL -> values.inShell(argument);
          case PYTHON -> values.inPython(argument);
          case JAVA -> values.inJava(argument);
          case MATCHES -> values.inRegex(argument);
          default -> values.inProse(argument);
        };
    var check = new Check(kind, filled, negated);
    if (kind == Kind.MAX_STEPS || kind == Kind.CONTAINS) {
      check.refuseMisuse("");
    }
    return check;
  }

  public boolean looksAtRun() {
    return kind.language().isPresent()
        ? argument.matches("(?s).*\\brun\\b.*")
        : kind != Kind.FILE && kind != Kind.SHELL;
  }

  /** The check as a reader is shown it. */
  public String title() {
    return (negated ? NOT + " " : "") + kind.word + " " + Texts.cutEnd(argument, MAX_SHOWN_LENGTH);
  }

  /**
   * How a check came out.
   *
   * @param title the check with its values in it
   * @param found a sentence on what was found; for a pass, only a model's reason
   */
  public record Verdict(Check check, String title, boolean passed, Text found) {}
}
