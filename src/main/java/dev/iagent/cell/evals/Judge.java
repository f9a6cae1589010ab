package dev.iagent.cell.evals;

import static dev.iagent.cell.evals.AnswerText.oneLine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Member;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.session.CodeCalls;
import dev.iagent.session.TaskRunner;
import dev.iagent.session.Values;
import dev.iagent.session.Workbench;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Json;
import dev.iagent.util.Regexes;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tests checks on one run and its workspace.
 *
 * @param run null if nothing has run yet
 * @param shell runs a command
 */
public record Judge(
    @Nullable RunReport run,
    Workbench workbench,
    TaskRunner runner,
    Function<String, ToolResult> shell,
    RunContext context) {
  private static final int MAX_QUOTE_LENGTH = 400;
  private static final int MAX_JUDGED_LENGTH = 20_000;
  private static final int MAX_NAMES = 12;

  private static final Pattern ONLY_A_STATUS = Pattern.compile("\\[exit \\d+]");

  /** The claim can be neither true nor false, so it fails with "not" too. */
  private static final class Undecided extends IagentException {
    Undecided(@Template String why, Object... arguments) {
      super(why, "", arguments);
    }
  }

  public Check.Verdict judge(Check check) {
    Values values = workbench.interpreters().valuesIn(check.argument(), context);
    String title =
        new Check(check.kind(), values.inProse(check.argument()), check.negated()).title();
    try {
      Finding finding = find(check.with(values));
      boolean passed = finding.holds() != check.negated();
      return new Check.Verdict(
          check,
          title,
          passed,
          passed && check.kind() != Check.Kind.JUDGE ? Text.NONE : finding.found());
    } catch (Undecided e) {
      return new Check.Verdict(check, title, false, e.problem());
    }
  }

  private Finding find(Check check) {
    String argument = check.argument();
    return switch (check.kind()) {
      case CONTAINS -> ofAnswer(answer -> AnswerText.contains(answer, argument, task()));
      case EQUALS -> ofAnswer(answer -> AnswerText.isSame(answer, argument, task()));
      case MATCHES -> ofAnswer(answer -> Regexes.compile(argument).matcher(answer.strip()).find());
      case CALLED -> called(argument);
      case FILE -> file(argument);
      case SHELL -> command(argument);
      case MAX_STEPS ->
          new Finding(
              finished().totals().steps() <= Integer.parseInt(argument),
              "The run took {#0} step(s).",
              finished().totals().steps());
      case PYTHON, JAVA -> expression(check);
      case JUDGE -> verdict(argument);
    };
  }

  private Finding verdict(String criterion) {
    ObjectNode question = Json.object().put("criterion", criterion);
    if (run != null) {
      question
          .put("task", Texts.cutMiddle(task(), MAX_JUDGED_LENGTH))
          .put("answer", Texts.cutMiddle(finished().answer(), MAX_JUDGED_LENGTH));
    }
    return ModelVerdict.ask(
        question, request -> runner.ask(request, null, "", Text.verbatim("judge"), context));
  }

  private String task() {
    return workbench.interpreters().valuesIn(started().task(), context).inProse(started().task());
  }

  private RunReport started() {
    if (run == null) {
      throw new Undecided("Nothing has run yet.");
    }
    return run;
  }

  // A failed run passes no check. Otherwise one that broke at once would be within any limit of
  // steps.
  private RunReport finished() {
    IagentException failure = started().failure();
    if (failure != null) {
      throw new Undecided("The run did not finish: {0}", failure.problem());
    }
    return started();
  }

  private Finding ofAnswer(Predicate<String> test) {
    String answer = finished().answer();
    return new Finding(
        test.test(answer),
        answer.isBlank() ? "The answer was empty." : "The answer was “{0}”.",
        quoted(answer));
  }

  private Finding called(String tool) {
    List<String> called = started().calls().stream().map(ToolCall::name).distinct().toList();
    boolean holds = called.contains(Member.toolName(tool));
    return new Finding(
        holds,
        called.isEmpty()
            ? "The run called no tool."
            : holds ? "The run called {0}." : "The run called only {0}.",
        Text.someOf(called, MAX_NAMES));
  }

  private Finding command(String command) {
    ToolResult result = shell.apply(command);
    if (result.ok()) {
      return new Finding(true, "The command succeeded.");
    }
    if (!result.summary().english().startsWith("exit")) {
      throw new Undecided("The command did not run to its end: “{0}”.", quoted(result.text()));
    }
    return new Finding(
        false,
        ONLY_A_STATUS.matcher(result.text()).matches()
            ? "The command did not succeed: {0}."
            : "The command failed with “{0}”.",
        quoted(result.text()));
  }

  private Finding expression(Check check) {
    JsonNode seen = run == null || !check.looksAtRun() ? null : CodeCalls.asRun(finished());
    Interpreter.Evaluated value =
        workbench
            .interpreters()
            .of(check.kind().language().orElseThrow())
            .evaluate(workbench.keptInCopy(check.argument()), seen, context);
    if ("SyntaxError".equals(value.raised())) {
      throw new IagentException(
          "The check is not a Python expression. {0}",
          "Write one such as len(run.answer) < 100.", value.found());
    }
    if (value.raised() != null) {
      throw new Undecided("It raised {0}", oneLine(Texts.cutEnd(value.found(), MAX_QUOTE_LENGTH)));
    }
    return new Finding(value.holds(), "Its value was {0}.", value.found());
  }

  private Finding file(String path) {
    Workspace workspace = workbench.workspace();
    Path file = workspace.resolve(path);
    if (Files.exists(file)) {
      return new Finding(true, "It is there.");
    }
    Path folder = file;
    while (!Files.isDirectory(folder)) {
      folder = Objects.requireNonNull(folder.getParent());
    }
    Path listed = folder;
    List<Path> entries =
        Io.get(
            Text.of("list {0}", folder),
            () ->
                FileTree.list(
                    listed, entry -> !entry.endsWith(Workspace.STATE_FOLDER), Integer.MAX_VALUE));
    return new Finding(
        false,
        entries.isEmpty()
            ? "There is no such file; {0} is empty."
            : "There is no such file; {0} holds {1}.",
        folder.equals(workspace.root()) ? Text.of("the workspace") : workspace.relative(folder),
        Text.someOf(entries.stream().map(FileNames::name).toList(), MAX_NAMES));
  }

  private static String quoted(String text) {
    return oneLine(Texts.cutMiddle(text, MAX_QUOTE_LENGTH));
  }
}
