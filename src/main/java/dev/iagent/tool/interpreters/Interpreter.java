package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import dev.iagent.workspace.process.Capture;
import dev.iagent.workspace.process.Commands;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs code in a process that lasts between calls: started at first need, and again if it ends.
 * Calls from several threads take turns, but for those that running code is waiting for.
 *
 * <p>Each request is a job. It says whether the user wrote the code ("by_user"), which calls from
 * code wait for it ("within"), and which variables to set first. Messages are told apart by "type":
 *
 * <pre>
 * jobs     cell       code, file, count, magics   the user's, with its outputs shown
 *          run        code                        the tool's, with its value as text
 *          call       name, arguments             of a tool that a cell defined
 *          hook       name, call, result          gives text and arguments
 *          copy       tools, without              gives code that makes this state again
 *          look       names, rows                 gives values and shapes of globals
 *          keep       steps                       gives a cell that does them again
 *          check      code, run                   gives whether an expression holds
 *          complete, inspect, is_complete         code, cursor
 * to it    interrupt  job                         stop the job, and keep the state
 *          answer     call, and one of value (with variables), error, cancelled and part
 * from it  began                                  what is printed is now this job's
 *          text, remark    text                   for the result alone; in our own words
 *          output     kind, content               one of Jupyter's output messages
 *          define     role, name, function, description, schema, read_only, approve
 *          setenv     name, value                 which may be a key
 *          call       call, name, arguments       for {@link Callbacks}
 *          cancel     call
 *          done       value, or error with name, message, traceback and shown
 * </pre>
 */
public final class Interpreter {
  private static final Duration TIME_TO_HELP = Duration.ofSeconds(10);

  /** What is particular to one language's interpreter. */
  public interface Language {
    /** As users write it, such as "Python". */
    String name();

    /** What a model is told of the tool that runs code. */
    String description();

    /**
     * Starts a process that is ready for requests.
     *
     * @throws IagentException if the language is not installed
     */
    ChildLink start();

    /** Adds what each request tells the process of the settings. */
    void addSettings(ObjectNode request);
  }

  /**
   * What the interpreters of one workspace share.
   *
   * @param variables are set before a job, each when it has been given a value anew
   * @param modelTimeout for the code and the calls of a model
   */
  public record Host(
      Commands commands,
      Supplier<Map<String, Variable>> variables,
      Definitions definitions,
      Callbacks callbacks,
      Duration modelTimeout) {}

  /** A value of the notebook's. {@code serial} tells two assignments of one value apart. */
  public record Variable(JsonNode value, long serial) {}

  /**
   * Where the code of a cell stands.
   *
   * @param file that it was read from, or empty
   * @param count the cell's number in the notebook, or 0
   * @param isHidden whether it is kept out of the history
   * @param magics the names of the kernel's, which the code may use
   */
  public record Cell(String file, int count, boolean isHidden, List<String> magics) {}

  /**
   * The code that gives another interpreter this one's variables, tools and hooks.
   *
   * @param remarks on what is left out; may be empty
   * @param shapes of its variables
   */
  public record Copy(String code, String remarks, Map<String, String> shapes) {}

  /**
   * What Python's globals hold.
   *
   * @param values of the names that were asked for and exist, as text
   * @param shapes a few words on each variable's type and size
   */
  public record Globals(Map<String, String> values, Map<String, String> shapes) {}

  /** {@code found} is the expression's value, or else what it raised. */
  public record Evaluated(boolean holds, String found, @Nullable String raised) {}

  private final Language language;
  private final Host host;
  private final ToolSpec spec;
  private final Lock turn = new ReentrantLock();
  private final Map<String, Long> sent = new HashMap<>();
  private volatile @Nullable ChildLink link;
  private volatile @Nullable Copy inherited;

  /** Starts nothing yet. */
  public Interpreter(Language language, Host host) {
    this.language = language;
    this.host = host;
    String name = language.name().toLowerCase(Locale.ROOT);
    this.spec =
        ToolSpec.named(name, language.description())
            .required("code", "The code")
            .language(name)
            .build();
  }

  /** The tool that runs code. */
  public Tool tool() {
    return Tool.of(
        spec,
        (arguments, context) ->
            run(request("run").set("code", arguments.path("code")), context).result());
  }

  /** The same for a cell, whose outputs go to the notebook. It throws {@link CodeException}. */
  public Tool forCell(Cell cell) {
    return Tool.of(spec, (arguments, context) -> runCell(cell, arguments.path("code"), context));
  }

  private ToolResult runCell(Cell cell, JsonNode code, CallContext context) {
    ObjectNode request = request("cell").set("code", code);
    request.put("file", cell.file()).put("count", cell.count()).put("hidden", cell.isHidden());
    cell.magics().forEach(request.putArray("magics")::add);
    Execution execution = run(request, context);
    Execution.Failure failure = execution.failure().orElse(null);
    if (failure == null) {
      return execution.result();
    }
    if (failure.traceback().isEmpty()) {
      context.cancellation().throwIfCancelled();
    }
    throw new CodeException(failure, execution.result(), host.commands().secrets());
  }

  /** The functions that the user's code has marked as tools. */
  public List<Tool> tools() {
    return own(Definitions.Role.TOOL)
        .map(tool -> Tool.of(tool.spec(), (arguments, context) -> call(tool, arguments, context)))
        .toList();
  }

  /** Whether it has a process, and so may have variables. */
  public boolean isStarted() {
    return link != null;
  }

  /** Whether a call of that tool runs here. */
  public boolean runs(String tool) {
    return spec.name().equals(tool)
        || own(Definitions.Role.TOOL).anyMatch(own -> own.spec().name().equals(tool));
  }

  /**
   * Copies the state, for runs that are offered some tools; empty if they could not tell.
   *
   * @param without the names of variables to leave out
   * @throws IagentException if one of those tools needs what cannot be copied
   */
  public Optional<Copy> copy(Set<String> offered, Collection<String> without, CallContext context) {
    List<String> hooks =
        Stream.concat(own(Definitions.Role.BEFORE), own(Definitions.Role.AFTER))
            .map(Definitions.Definition::function)
            .toList();
    if (!isUsable() || (hooks.isEmpty() && offered.stream().noneMatch(this::runs))) {
      return Optional.empty();
    }
    ObjectNode request = request("copy");
    without.forEach(request.putArray("without")::add);
    Stream.concat(offered.stream(), hooks.stream()).forEach(request.putArray("tools")::add);
    Execution execution = run(request, context);
    ToolResult result = execution.result();
    if (!result.ok()) {
      context.cancellation().throwIfCancelled();
      throw new IagentException(
          "Each run needs its own " + language.name() + ". " + result.text().strip(),
          "Make that value inside the tool, or offer other tools with --tools.");
    }
    return Optional.of(
        new Copy(
            execution.value().asText(),
            result.text().equals(Printout.NO_OUTPUT) ? "" : result.text().strip(),
            look(List.of(), false, context.run()).shapes()));
  }

  /**
   * Takes over another interpreter's state. That waits for the first job, since a start is slow.
   */
  public void inherit(Copy copy) {
    inherited = copy;
  }

  /** Does so now, for the tools and hooks that are in it. */
  public void restoreInherited(CallContext context) {
    Copy copy = inherited;
    inherited = null;
    if (copy == null) {
      return;
    }
    var quiet = new CallContext(context.call(), context.run().withListener(unseen -> {}), null);
    ToolResult result = run(request("run").put("code", copy.code()), quiet).result();
    context.cancellation().throwIfCancelled();
    // A tool that was refused in its cell is refused again, which is no loss.
    if (!result.ok() && !result.summary().equals("not a tool")) {
      throw new IagentException(
          "The cells' variables could not be copied: " + Texts.cutMiddle(result.text(), 600),
          "Delete that variable.");
    }
  }

  /**
   * Looks at Python's globals. It starts nothing, so there are none until a cell has run.
   *
   * @param asRows whether a table is wanted as JSON
   */
  public Globals look(Collection<String> names, boolean asRows, RunContext context) {
    Copy waiting = inherited;
    if (waiting != null || !isUsable() || !spec.name().equals("python")) {
      return new Globals(Map.of(), waiting == null ? Map.of() : waiting.shapes());
    }
    ObjectNode request = request("look").put("rows", asRows);
    names.forEach(request.putArray("names")::add);
    JsonNode seen =
        ask(request, context)
            .valueOrThrow(failure -> "Python could not show its variables: " + failure.line());
    return new Globals(texts(seen.path("values")), texts(seen.path("shapes")));
  }

  /**
   * Evaluates an expression of the user's, which sees the globals, and {@code run} unless that is
   * null.
   */
  public Evaluated evaluate(String expression, @Nullable JsonNode run, RunContext context) {
    ObjectNode request = request("check").put("code", expression);
    Execution execution = ask(request.set("run", run == null ? null : masked(run)), context);
    JsonNode value = execution.value();
    return execution
        .failure()
        .map(failure -> new Evaluated(false, failure.line(), failure.name()))
        .orElse(new Evaluated(value.path("holds").asBoolean(), value.path("text").asText(), null));
  }

  /**
   * Has Python write one cell that does what some steps did. Gives its "code", and the names that
   * it "needs" from the user's own cells.
   */
  public JsonNode keep(JsonNode steps, RunContext context) {
    return ask(request("keep").set("steps", steps), context)
        .valueOrThrow(failure -> "Python could not read the task's code: " + failure.message());
  }

  /** Whether cells have defined tools or hooks here. */
  public boolean hasDefinitions() {
    return Stream.of(Definitions.Role.values()).flatMap(this::own).findAny().isPresent();
  }

  /** Runs a job of the user's, which is no call of a tool. */
  private Execution ask(ObjectNode request, RunContext context) {
    Execution execution = run(request, new CallContext(new ToolCall("", "", ""), context, null));
    context.cancellation().throwIfCancelled();
    return execution;
  }

  private JsonNode masked(JsonNode json) {
    return Json.mapText(json, host.commands().secrets()::mask);
  }

  private Map<String, String> texts(JsonNode object) {
    Map<String, String> texts = new LinkedHashMap<>();
    masked(object).forEachEntry((name, text) -> texts.put(name, text.asText()));
    return texts;
  }

  /**
   * Asks for an editor's help: "complete", "inspect" or "is_complete". Offsets are in code points.
   * It gives a missing node if there is none to be had.
   */
  public JsonNode helpTyping(String kind, String code, int cursor) {
    var unseen = new RunContext(event -> {}, Person.NOBODY, new Cancellation());
    try {
      return masked(ask(request(kind).put("code", code).put("cursor", cursor), unseen).value());
    } catch (IagentException e) {
      return MissingNode.getInstance(); // Running the cell will say what is wrong.
    }
  }

  String name() {
    return language.name();
  }

  /** Runs a job to its end. */
  Execution run(ObjectNode request, CallContext context) {
    context.cancellation().throwIfCancelled();
    boolean isAwaited = !context.run().openCalls().isEmpty();
    try (Cancellation.Registration unused =
        isAwaited ? () -> {} : context.cancellation().lock(turn)) {
      restoreInherited(context);
      return exchange(request, context);
    }
  }

  private boolean isUsable() {
    ChildLink current = link;
    return current != null && current.isUsable();
  }

  static ObjectNode request(String type) {
    return Json.object().put("type", type);
  }

  private Stream<Definitions.Definition> own(Definitions.Role role) {
    return host.definitions().of(role).stream().filter(each -> each.language().equals(name()));
  }

  private ToolResult call(Definitions.Definition tool, JsonNode arguments, CallContext context) {
    String name = tool.spec().name();
    if (!tool.home().isUsable()) {
      return ToolResult.failed(
          "lost",
          "The tool %s was lost when %s had to start again. Run the cell that defines %s again."
              .formatted(name, name(), tool.function()));
    }
    return run(request("call").put("name", name).set("arguments", arguments), context).result();
  }

  private Execution exchange(ObjectNode request, CallContext context) {
    String type = request.path("type").asText();
    boolean isShown = type.equals("cell") || type.equals("hook");
    boolean isHelp = request.has("cursor");
    // A model can only call a tool or set off a hook. It is the user who wrote them.
    var author =
        type.equals("run") ? context : new CallContext(context.call(), context.run(), null);
    Secrets secrets = host.commands().secrets();
    String source =
        request.has("code")
            ? request.path("code").asText()
            : request.path("name").asText() + " " + request.path("arguments");
    Capture kept = host.commands().capture(source, isShown ? text -> {} : context::print);
    try (var output = new Printout(kept, secrets, isShown ? context.run()::emit : null)) {
      ChildLink current = connect(request, author, output);
      var calls = new OpenCalls(host.callbacks(), author, secrets, this::unsentVariables);
      Consumer<JsonNode> adopt =
          definition -> output.remark(host.definitions().adopt(definition, name(), current));
      boolean mayDefine = author.origin() == CallContext.Origin.USER;
      var execution = new Execution(name(), current, output, calls, mayDefine ? adopt : any -> {});
      Duration timeout = context.origin() == CallContext.Origin.USER ? null : host.modelTimeout();
      execution.run(request, isHelp ? TIME_TO_HELP : timeout, context.run());
      // No variable is worth losing for a completion.
      if (!execution.isAnswered() && !isHelp) {
        disconnect(current, output);
      }
      return execution;
    }
  }

  /** Starts the process if need be, and completes the request for it. */
  private synchronized ChildLink connect(ObjectNode request, CallContext author, Printout output) {
    ChildLink current = link;
    // Code that changes a setting goes on in the process that it is in.
    if (current != null
        && !current.isUsable()
        && !(current.child().isAlive() && !author.run().openCalls().isEmpty())) {
      if (request.has("cursor")) {
        throw new IagentException("The next cell should say that " + name() + " starts again.", "");
      }
      String cause = current.child().isAlive() ? "its settings changed" : "it had ended";
      output.remark(name() + " was started again, as " + cause + "; its variables are lost");
      disconnect(current, output);
      current = null;
    }
    if (current == null) {
      current = language.start();
      link = current;
    }
    language.addSettings(request);
    request
        .put("by_user", author.origin() == CallContext.Origin.USER)
        .set("variables", unsentVariables());
    author.run().openCalls().forEach(request.putArray("within")::add);
    return current;
  }

  private synchronized void disconnect(ChildLink ended, Printout output) {
    if (ended.equals(link)) {
      link = null;
      sent.clear();
    }
    ended.child().end();
    host.definitions().lostWith(ended).ifPresent(output::remark);
  }

  /** Only what is new, so that code can give a name a value of its own. */
  private synchronized ObjectNode unsentVariables() {
    ObjectNode unsent = Json.object();
    for (var named : host.variables().get().entrySet()) {
      Variable variable = named.getValue();
      if (!Objects.equals(sent.put(named.getKey(), variable.serial()), variable.serial())) {
        unsent.set(named.getKey(), masked(variable.value()));
      }
    }
    return unsent;
  }
}
