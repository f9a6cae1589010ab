package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import dev.iagent.cell.render.ShownRun;
import dev.iagent.cell.render.Trace;
import dev.iagent.cell.render.Viewer;
import dev.iagent.conversation.Journal;
import dev.iagent.grammar.CellParser.Command;
import dev.iagent.grammar.Parameters;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Session;
import dev.iagent.session.Task;
import dev.iagent.session.settings.Setting;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.tool.interpreters.Sequel;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Language;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a front end asks of iagent. Calls come one at a time, except for {@link #close}, {@link
 * #interruptSequels} and {@link #pythonsLifetime}.
 */
public final class CellRunner implements AutoCloseable {
  private static final Map<String, Level> LOG_LEVELS =
      Map.of("error", Level.SEVERE, "warn", Level.WARNING, "info", Level.INFO, "debug", Level.FINE);

  private static final Pattern TODAY = Pattern.compile("Today is \\w+, \\d{4}-\\d\\d-\\d\\d");

  private final Logger log = Logger.getLogger("dev.iagent");
  private final Session session;
  private final Magics magics;
  private final TypingHelp typing;
  private final Set<Cancellation> sequels = ConcurrentHashMap.newKeySet();
  private String header = "";
  private @Nullable String cellOfHeader;

  /** Closing this closes the session. */
  public CellRunner(Session session) {
    this.session = session;
    this.magics = new Magics(session);
    this.typing =
        new TypingHelp(
            magics.byName,
            magics.help,
            session.settings().folder(),
            session.workbenches(),
            session.plainCells());
    // Our own level decides; the console's would drop everything below INFO.
    Stream.of(Logger.getLogger("").getHandlers()).forEach(handler -> handler.setLevel(Level.ALL));
  }

  /** Runs a cell, and throws {@link IagentException} if it is an error. */
  public void run(Cell cell, Screen screen, Person person, Cancellation cancellation) {
    inCell(cell, screen, person, cancellation, this::runCommands);
  }

  /** Runs text as a task, even if it looks like a magic. The report has a failure, and no key. */
  public RunReport runTask(String text, Screen screen, Person person, Cancellation cancellation) {
    var source = new Cell(text, null, List.of());
    return reportOn(() -> inCell(source, screen, person, cancellation, this::runTask));
  }

  /** Does some work with this notebook, and reports on the last task that it ran, if any. */
  public RunReport reportOn(Runnable work) {
    Optional<RunReport> before = magics.lastRun.report();
    IagentException failure = null;
    try {
      work.run();
    } catch (IagentException e) {
      failure = e;
    }
    Optional<RunReport> after = magics.lastRun.report();
    RunReport run = after.filter(any -> !after.equals(before)).orElse(RunReport.empty(null));
    Secrets secrets = session.secrets();
    List<ToolCall> calls =
        run.calls().stream()
            .map(call -> new ToolCall(call.id(), call.name(), secrets.mask(call.arguments())))
            .toList();
    return new RunReport(secrets.mask(run.answer()), calls, run.totals(), run.took(), failure);
  }

  private void runTask(RunningCell cell) {
    int maxSteps = session.settings().integer(Setting.MAX_STEPS).orElseThrow();
    Task task = Task.of(AgentDefinition.MAIN, cell.source().code(), maxSteps);
    magics.lastRun.answerOf(cell.runner().run(task, cell.context()));
  }

  /**
   * Hands Python a comm message from a widget. What its callbacks ask for is traced as a cell's is.
   */
  public void receive(JsonNode message, Screen screen, Cancellation cancellation) {
    Interpreter python = python();
    betweenCells(screen, cancellation, context -> python.receive(message, context));
  }

  /** Says, from now on, whether the present Python, and so its widgets, can still be used. */
  public BooleanSupplier pythonsLifetime() {
    return python().lifetime();
  }

  /** Evaluates Jupyter's user_expressions, in Python unless the cells are Java. */
  public JsonNode report(JsonNode expressions, Cancellation cancellation) {
    session.trust().requireAnswers();
    return session
        .workbenches()
        .interpreters()
        .of(session.plainCells())
        .report(expressions, cancellation);
  }

  /** Stops the calls that threads have made since their cells ended. */
  public void interruptSequels() {
    sequels.forEach(Cancellation::cancel);
  }

  private Interpreter python() {
    return session.workbenches().interpreters().python();
  }

  private Sequel sequelOn(Screen screen) {
    return work -> {
      var cancellation = new Cancellation();
      sequels.add(cancellation);
      try {
        betweenCells(screen, cancellation, work);
      } finally {
        sequels.remove(cancellation);
      }
    };
  }

  /** Runs work as a cell with no id, so it rewinds nothing and replaces no recorded reply. */
  private void betweenCells(Screen screen, Cancellation cancellation, Consumer<RunContext> work) {
    inSpan(
        new Cell("", null, List.of()),
        screen,
        Person.NOBODY,
        cancellation,
        cell -> {
          try {
            cell.context()
                .asCode(
                    code -> {
                      work.accept(code);
                      return true;
                    });
          } finally {
            cell.transaction().reportChanges(cell.context());
          }
        });
  }

  private void inCell(
      Cell source,
      Screen screen,
      Person person,
      Cancellation cancellation,
      Consumer<RunningCell> work) {
    inSpan(
        source,
        screen,
        person,
        cancellation,
        cell -> {
          session.refreshSettings(cell.context());
          log.setLevel(LOG_LEVELS.get(session.settings().text(Setting.LOG_LEVEL).orElseThrow()));
          work.accept(cell);
        });
  }

  private void inSpan(
      Cell source,
      Screen screen,
      Person person,
      Cancellation cancellation,
      Consumer<RunningCell> work) {
    Secrets secrets = session.secrets();
    var viewer = new Viewer(secrets, session.settings()::language);
    var byHand = new ByHand();
    try (var trace =
            new Trace(
                new MaskedScreen(
                    screen, text -> byHand.isOn ? secrets.mask(text) : steady(secrets.mask(text))),
                viewer,
                this::isReplaying,
                details -> isNews(details, source.id()));
        Journal journal = session.newJournal()) {
      var shown = new RunContext(byHand, person, cancellation).watchedBy(trace);
      RunContext context = source.isHidden() ? shown : shown.watchedBy(journal);
      session.runs().keptIn(journal, context.span());
      var cell =
          new RunningCell(
              source,
              session.runner(session.begin(source.id())),
              trace,
              context.with(
                  new ShownPerson(context, trace, source.isHidden() ? entry -> {} : journal)),
              List.copyOf(magics.byName.keySet()),
              session.plainCells(),
              sequelOn(screen));
      var forCode = new MagicsForCode(cell, magics.agent, magics.byName);
      try (var unused = session.answerCodeIn(context.span(), cell.runner(), forCode)) {
        work.accept(cell);
      } catch (RuntimeException e) {
        cell.transaction().rollBack(cell.context());
        throw e;
      }
      if (cell.transaction().commit() > 0) {
        cell.say("This cell no longer runs a task, so its turn has left the conversation.");
      }
    } catch (IagentException e) {
      throw masked(e, secrets);
    }
  }

  private static IagentException masked(IagentException failure, Secrets secrets) {
    Text problem = failure.problem().mapWords(secrets::mask);
    Text remedy = failure.remedy().mapWords(secrets::mask);
    if (problem.equals(failure.problem()) && remedy.equals(failure.remedy())) {
      return failure;
    }
    return new IagentException(problem, remedy);
  }

  /** The language in which a front end shows a cell's failure. */
  public Language language() {
    return session.settings().language();
  }

  /**
   * Whether to show a header's details: when they have changed, or when the cell that showed them
   * runs again.
   */
  private synchronized boolean isNews(String details, @Nullable String cellId) {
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

  /** Under replay, hides the date and the workspace's path, so that saved outputs stay the same. */
  private String steady(String output) {
    if (!isReplaying()) {
      return output;
    }
    String dateless = TODAY.matcher(output).replaceAll("Today is [the date]");
    // A fork works in a copy.
    return session
        .runs()
        .last(run -> run.forkOf > 0)
        .map(fork -> ShownRun.withoutPaths(Stream.of(fork.span)))
        .orElse(UnaryOperator.identity())
        .apply(Texts.relocate(dateless, session.workbench().workspace().root(), "[workspace]"));
  }

  private void runCommands(RunningCell running) {
    Cell cell = running.source();
    long dropped =
        cell.deletedIds().isEmpty() ? 0 : running.transaction().dropCells(cell.deletedIds());
    if (dropped > 0) {
      running.say(
          "Dropped {#0} turn(s) of deleted cells. If you only moved them, run them again.",
          dropped);
    }
    Optional<Map<String, String>> parameters =
        session.plainCells() == PlainCells.TASKS ? Parameters.parse(cell.code()) : Optional.empty();
    if (parameters.isPresent()) {
      parameters.get().forEach(session.variables()::set);
      running.show(SetMagic.table(parameters.get()));
      return;
    }
    List<Command> commands = running.commands();
    Runnable prepared = Magic.prepare(commands, magics.byName, running);
    // In "!python3 x.py", then "fix that", the command must find the file as it was before the fix.
    // So must code that runs a task.
    List<String> names = commands.stream().map(Command::name).toList();
    boolean hasLateTask =
        names.stream().skip(1).anyMatch(Set.of("agent", "team")::contains)
            || ((names.contains("python") || names.contains("java"))
                && running.transaction().ranTaskBefore());
    if (cell.id() != null && hasLateTask && session.workbench().isTemporary()) {
      running.transaction().rewind(Task.of(AgentDefinition.MAIN, "", 1), running.context());
    }
    prepared.run();
  }

  /** Completes the word before {@code cursor}, a UTF-16 offset. */
  public Completions complete(String code, int cursor) {
    return typing.complete(code, cursor);
  }

  /**
   * Help on what is at the cursor, by media type; empty if there is none. A detail of 1 adds source
   * code.
   */
  public Map<String, Object> inspect(String code, int cursor, int detail) {
    return typing.inspect(code, cursor, detail);
  }

  /** Whether a console should run this now, rather than wait for another line. */
  public boolean isComplete(String code) {
    return typing.isComplete(code);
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

  /**
   * Tracks whether the user is making a call, running code or playing the model. They then see the
   * real path and date, even under replay.
   */
  private static final class ByHand implements Listener {
    volatile boolean isOn;

    @Override
    public void onEvent(Span.Entry entry) {
      Event event = entry.event();
      if (event instanceof Event.Header header) {
        isOn = header.source().model().equals(Reply.HUMAN) && header.source().recording() == null;
      } else if (entry.span().isFor(Event.Purpose.CODE)
          || (event instanceof Event.CallStarted
              && entry.span().parent().orElseThrow().isFor(Event.Purpose.CELL))) {
        isOn = true;
      }
    }
  }
}
