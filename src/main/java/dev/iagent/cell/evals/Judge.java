package dev.iagent.cell.evals;

import static dev.iagent.cell.evals.AnswerText.comparable;
import static dev.iagent.cell.evals.AnswerText.oneLine;

import dev.iagent.agent.Member;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.session.Values;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Regexes;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Holds checks against one run and its workspace. */
public final class Judge {
  private static final int MAX_QUOTE_LENGTH = 400;
  private static final int MAX_NAMES = 12;

  private static final Pattern ONLY_A_STATUS = Pattern.compile("\\[exit \\d+]");

  private final @Nullable RunReport run;
  private final Workspace workspace;
  private final Means means;

  /** The claim can be neither true nor false, so it fails with "not" too. */
  private static final class Undecided extends RuntimeException {
    Undecided(String why) {
      super(why);
    }
  }

  /** {@code run} is null if nothing has run yet. */
  public Judge(@Nullable RunReport run, Workspace workspace, Means means) {
    this.run = run;
    this.workspace = workspace;
    this.means = means;
  }

  public Check.Verdict judge(Check check) {
    Values values = means.valuesIn(check.argument());
    String title =
        new Check(check.kind(), values.inProse(check.argument()), check.negated()).title();
    try {
      Finding finding = find(check.with(values));
      boolean passed = finding.holds() != check.negated();
      return new Check.Verdict(
          check, title, passed, passed && check.kind() != Check.Kind.JUDGE ? "" : finding.found());
    } catch (Undecided e) {
      return new Check.Verdict(check, title, false, String.valueOf(e.getMessage()));
    }
  }

  private Finding find(Check check) {
    String argument = check.argument();
    return switch (check.kind()) {
      case CONTAINS -> ofAnswer(answer -> comparable(answer).contains(comparable(argument)));
      case EQUALS -> ofAnswer(answer -> comparable(answer).equals(comparable(argument)));
      case MATCHES -> ofAnswer(answer -> Regexes.compile(argument).matcher(answer.strip()).find());
      case CALLED -> called(argument);
      case FILE -> file(argument);
      case SHELL -> command(argument);
      case MAX_STEPS ->
          new Finding(
              finished().totals().steps() <= Integer.parseInt(argument),
              "The run took " + Texts.count(finished().totals().steps(), "step") + ".");
      case PYTHON -> expression(check);
      case JUDGE -> ModelVerdict.ask(argument, run == null ? null : finished(), means);
    };
  }

  private RunReport started() {
    if (run == null) {
      throw new Undecided("Nothing has run yet.");
    }
    return run;
  }

  // Else a run that broke at once would be within any limit of steps.
  private RunReport finished() {
    IagentException failure = started().failure();
    if (failure != null) {
      throw new Undecided("The run did not finish: " + failure.problem());
    }
    return started();
  }

  private Finding ofAnswer(Predicate<String> test) {
    String answer = finished().answer();
    return new Finding(
        test.test(answer),
        answer.isBlank() ? "The answer was empty." : "The answer was " + quoted(answer) + ".");
  }

  private Finding called(String tool) {
    List<String> called = started().calls().stream().map(ToolCall::name).distinct().toList();
    boolean holds = called.contains(Member.toolName(tool));
    return new Finding(
        holds,
        called.isEmpty()
            ? "The run called no tool."
            : "The run called " + (holds ? "" : "only ") + Texts.someOf(called, MAX_NAMES) + ".");
  }

  private Finding command(String command) {
    ToolResult result = means.runCommand(command);
    if (result.ok()) {
      return new Finding(true, "The command succeeded.");
    }
    if (!result.summary().startsWith("exit")) {
      throw new Undecided("The command did not run to its end: " + quoted(result.text()) + ".");
    }
    return new Finding(
        false,
        ONLY_A_STATUS.matcher(result.text()).matches()
            ? "The command did not succeed: " + result.text() + "."
            : "The command failed with " + quoted(result.text()) + ".");
  }

  private Finding expression(Check check) {
    Interpreter.Evaluated value =
        means.evaluate(check.argument(), run == null || !check.looksAtRun() ? null : finished());
    if ("SyntaxError".equals(value.raised())) {
      throw new IagentException(
          "The check is not a Python expression. " + value.found(),
          "Write one such as len(run.answer) < 100.");
    }
    if (value.raised() != null) {
      throw new Undecided("It raised " + oneLine(Texts.cutEnd(value.found(), MAX_QUOTE_LENGTH)));
    }
    return new Finding(value.holds(), "Its value was " + value.found() + ".");
  }

  private Finding file(String path) {
    Path file = workspace.resolve(path);
    if (Files.exists(file)) {
      return new Finding(true, "It is there.");
    }
    Path folder = file;
    while (!Files.isDirectory(folder)) {
      folder = Objects.requireNonNull(folder.getParent());
    }
    String name = folder.equals(workspace.root()) ? "the workspace" : workspace.relative(folder);
    return new Finding(false, "There is no such file; " + name + " " + contents(folder) + ".");
  }

  private static String contents(Path folder) {
    List<Path> entries =
        Io.get(
            "list " + folder,
            () ->
                FileTree.list(
                    folder, entry -> !entry.endsWith(Workspace.STATE_FOLDER), Integer.MAX_VALUE));
    List<String> names = entries.stream().map(FileNames::name).toList();
    return names.isEmpty() ? "is empty" : "holds " + Texts.someOf(names, MAX_NAMES);
  }

  private static String quoted(String text) {
    return "“" + oneLine(Texts.cutMiddle(text, MAX_QUOTE_LENGTH)) + "”";
  }
}
