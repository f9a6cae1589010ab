package dev.iagent.cell;

import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Totals;
import dev.iagent.cell.render.CodeTrace;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Trace;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.CellParser.Command;
import dev.iagent.grammar.PythonCell;
import dev.iagent.session.CellTransaction;
import dev.iagent.session.Session;
import dev.iagent.session.TaskRunner;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.CodeException;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a magic can reach while its cell runs.
 *
 * @param magics the names of them all
 */
record RunningCell(
    Session session,
    CellTransaction transaction,
    LastRun lastRun,
    Trace trace,
    RunContext context,
    Cell source,
    List<String> magics,
    boolean speaksPython) {
  private static final Set<String> OUR_ERRORS = Set.of("AgentError", "UnknownTool", "UsageError");
  private static final Pattern PROSE =
      Pattern.compile("\\p{Lu}\\p{Ll}+ \\w|\\p{IsHan}[^=(\\n]*(\\n|$)");

  /**
   * What a check looks at: the last task, even one that failed; with none, the last direct call.
   */
  static final class LastRun {
    private volatile @Nullable RunReport task;
    private volatile @Nullable RunReport directCall;
    final KeptCode code = new KeptCode();
    final Comparisons comparisons = new Comparisons();
    volatile boolean isBeforeComparison;

    Optional<RunReport> report() {
      return Optional.ofNullable(task == null ? directCall : task);
    }

    Optional<RunReport> task() {
      return Optional.ofNullable(task);
    }

    void forget() {
      task = null;
      directCall = null;
      isBeforeComparison = false;
    }
  }

  RunningCell in(RunContext other) {
    return new RunningCell(
        session, transaction, lastRun, trace, other, source, magics, speaksPython);
  }

  List<Command> commands() {
    return speaksPython
        ? PythonCell.parse(source.code(), magics)
        : CellParser.parse(source.code(), magics);
  }

  TaskRunner runner() {
    return session.runner(transaction);
  }

  /** Keeps a task's report for checks, and gives its answer. A failure is the cell's error. */
  String answerOf(RunReport report) {
    lastRun.task = report;
    lastRun.isBeforeComparison = false;
    lastRun.code.addTask(report.ran());
    return report.answerOrThrow();
  }

  /** Calls a tool with no model. The next task is told of the result. */
  ToolResult call(Tool tool, String arguments) {
    // The agent's slips become results. The user's are errors, so they are looked for first.
    ArgumentCheck.check(tool.spec(), arguments);
    ToolResult result = session.tools().runForUser(tool, arguments, context);
    if (!source.isHidden()) {
      session
          .history()
          .remember(
              transaction.run(),
              noteForChecks(new ToolCall("", tool.spec().name(), arguments), result),
              result);
    }
    finishCall();
    return result;
  }

  /** Runs the user's code. Its failure is the cell's error, and is all that a task is told of. */
  void runCode(Tool interpreter, String code) {
    var call =
        new ToolCall("", interpreter.spec().name(), Json.object().put("code", code).toString());
    if (!source.isHidden()) {
      session.history().forgetFailedCell();
      lastRun.code.addCell(call.name(), code);
    }
    CodeTrace calls = trace.ofCode(context.run());
    boolean ok = false;
    try {
      ToolResult result = session.tools().runCell(interpreter, call, context.withListener(calls));
      if (!source.isHidden()) {
        noteForChecks(call, result);
      }
      if (!result.ok()) {
        throw new IagentException(result.text(), "");
      }
      ok = true;
    } catch (CodeException e) {
      if (!source.isHidden() && !context.cancellation().isCancelled()) {
        noteForChecks(call, e.result());
        Secrets inCode = Credentials.spelledOutIn(code);
        session
            .history()
            .rememberFailedCell(
                transaction.run(),
                inCode.mask(session.secrets().mask(code)),
                inCode.mask(e.getMessage()));
      }
      explain(e, code);
      throw e;
    } finally {
      calls.finish(ok);
      session.workbench().reportChanges(transaction.run(), context);
    }
  }

  /** An exception stays in English, since code may hand it to a model. */
  private void explain(CodeException raised, String code) {
    if (raised.name().equals("SyntaxError") && PROSE.matcher(code.strip()).lookingAt()) {
      context.notice(
          "This cell was run as Python. To give it to the agent as a task, start it with `%agent`.");
    } else if (OUR_ERRORS.contains(raised.name())
        && !trace.viewer().say(raised.problem()).equals(raised.problem())) {
      context.notice(raised.problem());
    }
  }

  /** Returns the call with no key in it. */
  private ToolCall noteForChecks(ToolCall typed, ToolResult result) {
    var call = new ToolCall("", typed.name(), session.secrets().mask(typed.arguments()));
    lastRun.isBeforeComparison &= lastRun.task != null;
    lastRun.directCall =
        new RunReport(result.text(), List.of(call), Totals.NONE, Duration.ZERO, null);
    return call;
  }

  /** A command with its {@code {{names}}} filled in. */
  String command(String typed) {
    return session.valuesIn(typed, context).inShell(typed);
  }

  /** Runs a command for its verdict. The next task is not told of it. */
  ToolResult probe(String command) {
    ToolResult result = session.tools().runCommand(command, context);
    finishCall();
    return result;
  }

  /** Forgets every conversation, and what checks would have looked at. */
  void reset() {
    session.history().reset();
    lastRun.forget();
  }

  int maxSteps() {
    return settings().integer(Setting.MAX_STEPS).orElseThrow();
  }

  void show(Output output) {
    trace.show(output);
  }

  void show(Table table) {
    trace.show(table.output(trace.viewer()));
  }

  /** Some words of the kernel's own, in the user's language. */
  String words(String english) {
    return trace.viewer().say(english);
  }

  /** Shows a quiet line, in which `backticks` mark code. */
  void say(String message) {
    show(Views.message(words(message)));
  }

  void warn(String message) {
    show(Views.warning(words(message)));
  }

  Settings settings() {
    return session.settings();
  }

  private void finishCall() {
    session.workbench().reportChanges(transaction.run(), context);
    context.cancellation().throwIfCancelled();
  }
}
