package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import dev.iagent.cell.render.Trace;
import dev.iagent.cell.render.Viewer;
import dev.iagent.grammar.CellParser.Command;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Parameters;
import dev.iagent.grammar.PythonCell;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Session;
import dev.iagent.session.Task;
import dev.iagent.session.settings.Setting;
import dev.iagent.tool.interpreters.CodeException;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that a front end asks of iagent. Calls come one at a time, except for {@link #close}. */
public final class CellRunner implements AutoCloseable {
  private static final Map<String, Level> LOG_LEVELS =
      Map.of("error", Level.SEVERE, "warn", Level.WARNING, "info", Level.INFO, "debug", Level.FINE);

  private static final Pattern TODAY = Pattern.compile("Today is \\w+, \\d{4}-\\d\\d-\\d\\d");

  private final Logger log = Logger.getLogger("dev.iagent");
  private final Session session;
  private final boolean speaksPython;
  private final Magics magics = new Magics();
  private final RunningCell.LastRun lastRun = new RunningCell.LastRun();
  private String header = "";
  private @Nullable String cellOfHeader;

  /** Closing this closes the session. */
  public CellRunner(Session session) {
    this(session, /* speaksPython= */ false);
  }

  /** With {@code speaksPython}, whatever is not a magic is Python, and not a task. */
  public CellRunner(Session session, boolean speaksPython) {
    this.speaksPython = speaksPython;
    this.session = session;
    // Our own level decides; the console's would drop everything below INFO.
    Stream.of(Logger.getLogger("").getHandlers()).forEach(handler -> handler.setLevel(Level.ALL));
  }

  /** Runs a cell, and throws {@link IagentException} if it is an error. */
  public void run(Cell cell, Screen screen, Person person, Cancellation cancellation) {
    inCell(cell, screen, person, cancellation, running -> run(cell, running));
  }

  /** Runs text as a task, even if it looks like a magic. The report has a failure, and no key. */
  public RunReport runTask(String text, Screen screen, Person person, Cancellation cancellation) {
    return reportOn(
        () ->
            inCell(
                new Cell(text, null, List.of()),
                screen,
                person,
                cancellation,
                cell -> runTask(text, cell)));
  }

  /** Does some work with this notebook, and reports on the last task that it ran, if any. */
  public RunReport reportOn(Runnable work) {
    Optional<RunReport> before = lastRun.report();
    IagentException failure = null;
    try {
      work.run();
    } catch (IagentException e) {
      failure = e;
    }
    RunReport run =
        lastRun
            .report()
            .filter(last -> !before.equals(Optional.of(last)))
            .orElse(RunReport.empty(null));
    Secrets secrets = session.secrets();
    List<ToolCall> calls =
        run.calls().stream()
            .map(call -> new ToolCall(call.id(), call.name(), secrets.mask(call.arguments())))
            .toList();
    return new RunReport(secrets.mask(run.answer()), calls, run.totals(), run.took(), failure);
  }

  private void runTask(String text, RunningCell cell) {
    cell.answerOf(
        cell.runner().run(Task.of(AgentDefinition.MAIN, text, cell.maxSteps()), cell.context()));
  }

  private void inCell(
      Cell source,
      Screen screen,
      Person person,
      Cancellation cancellation,
      Consumer<RunningCell> work) {
    Secrets secrets = session.secrets();
    var viewer = new Viewer(secrets, session.settings()::language);
    try (var trace =
        new Trace(
            new MaskedScreen(screen, text -> steady(secrets.mask(text))),
            viewer,
            this::isReplaying,
            details -> isNews(details, source.id()))) {
      var cell =
          new RunningCell(
              session,
              session.begin(source.id()),
              lastRun,
              trace,
              new RunContext(trace, new ShownPerson(person, trace), cancellation),
              source,
              magics.names(),
              speaksPython);
      session.answerCodeWith(new CodeCalls(cell, this::runAmidPython));
      try {
        session.refreshSettings(cell.context()).forEach(cell::warn);
        log.setLevel(LOG_LEVELS.get(cell.settings().text(Setting.LOG_LEVEL).orElseThrow()));
        work.accept(cell);
      } catch (RuntimeException e) {
        cell.transaction().rollBack(cell.context());
        throw e;
      }
      if (cell.transaction().commit() > 0) {
        cell.say("This cell no longer runs a task, so its turn has left the conversation.");
      }
    } catch (IagentException e) {
      throw asShown(e, viewer);
    }
  }

  private static IagentException asShown(IagentException failure, Viewer viewer) {
    String problem = viewer.say(failure.problem());
    String remedy = viewer.say(failure.remedy());
    if (failure instanceof CodeException
        || (problem + remedy).equals(failure.problem() + failure.remedy())) {
      return failure;
    }
    return failure instanceof CancelledException
        ? new CancelledException(problem, remedy)
        : new IagentException(problem, remedy);
  }

  /** The cell that showed a header's details shows them again, or no cell would have them. */
  private boolean isNews(String details, @Nullable String cellId) {
    boolean isNews = !details.equals(header) || (cellId != null && cellId.equals(cellOfHeader));
    if (isNews) {
      header = details;
      cellOfHeader = cellId;
    }
    return isNews;
  }

  private boolean isReplaying() {
    return session.recordings().replay().isPresent();
  }

  /** A replayed notebook that is run again, tomorrow or elsewhere, should leave a small diff. */
  private String steady(String output) {
    return isReplaying()
        ? Texts.relocate(
            TODAY.matcher(output).replaceAll("Today is [the date]"),
            session.workbench().workspace().root(),
            "[workspace]")
        : output;
  }

  private void run(Cell cell, RunningCell running) {

    dropTurnsOf(cell.deletedIds(), running);
    Optional<Map<String, String>> parameters =
        speaksPython ? Optional.empty() : Parameters.parse(cell.code());
    if (parameters.isPresent()) {
      parameters.get().forEach(session.variables()::set);
      running.show(SetMagic.table(parameters.get()));
      return;
    }
    List<Command> commands = running.commands();
    List<Consumer<RunningCell>> prepared = prepare(commands);
    // In "!python3 x.py", then "fix that", the command must find the file as it was before the fix.
    // So must code that runs a task.
    boolean hasLateTask =
        commands.stream()
                .skip(1)
                .anyMatch(command -> Set.of("agent", "team").contains(command.name()))
            || (commands.stream()
                    .anyMatch(command -> Set.of("python", "java").contains(command.name()))
                && running.transaction().ranTaskBefore());
    if (cell.id() != null && hasLateTask && session.workbench().isTemporary()) {
      running.transaction().rewind(Task.of(AgentDefinition.MAIN, "", 1), running.context());
    }
    for (Consumer<RunningCell> command : prepared) {
      running.context().cancellation().throwIfCancelled();
      command.accept(running);
    }
  }

  /** Returns false if the magic is IPython's. Under %%python, so is every name that both have. */
  private boolean runAmidPython(Command command, RunningCell cell) {
    boolean ours =
        speaksPython
            ? !PythonCell.isIpythons(command)
            : !PythonCell.SHARED_NAMES.contains(command.name());
    if (ours) {
      prepare(List.of(command)).forEach(magic -> magic.accept(cell));
    }
    return ours;
  }

  /** Reads all of the cell first, so that a misspelt magic or flag stops every line. */
  private List<Consumer<RunningCell>> prepare(List<Command> parsed) {
    List<Consumer<RunningCell>> commands = new ArrayList<>();
    for (Command command : parsed) {
      Magic magic = magics.named(command.name()).orElseThrow();
      Invocation call = magic.parse(command);
      commands.add(running -> magic.run(call, running));
    }
    return commands;
  }

  private void dropTurnsOf(List<String> deletedCells, RunningCell running) {
    long dropped = deletedCells.isEmpty() ? 0 : running.transaction().dropCells(deletedCells);
    if (dropped > 0) {
      running.say(
          "Dropped "
              + Texts.count(dropped, "turn")
              + " of deleted cells. If you only moved them, run them again.");
    }
  }

  /** Completes the word before {@code cursor}, a UTF-16 offset. */
  public Completions complete(String code, int cursor) {
    return new TypingHelp(magics, session, speaksPython).complete(code, cursor);
  }

  /** Help on what is at the cursor, by media type; empty if there is none. */
  public Map<String, Object> inspect(String code, int cursor) {
    return new TypingHelp(magics, session, speaksPython).inspect(code, cursor);
  }

  /** Whether a console should run this now, rather than wait for another line. */
  public boolean isComplete(String code) {
    return new TypingHelp(magics, session, speaksPython).isComplete(code);
  }

  @Override
  public void close() {
    session.close();
  }

  /** The last guard for keys, such as one that the user pasted into a cell. */
  record MaskedScreen(Screen screen, UnaryOperator<String> masking) implements Screen {
    @Override
    public void show(Output output) {
      screen.show(mask(output));
    }

    @Override
    public Live open(Output first) {
      Live live = screen.open(mask(first));
      return new Live() {
        @Override
        public void update(Output output) {
          live.update(mask(output));
        }

        @Override
        public void close(Output last) {
          live.close(mask(last));
        }
      };
    }

    @Override
    public void publish(String kind, JsonNode content) {
      screen.publish(kind, content);
    }

    private Output mask(Output output) {
      return new Output(masking.apply(output.html()), masking.apply(output.text()));
    }
  }
}
