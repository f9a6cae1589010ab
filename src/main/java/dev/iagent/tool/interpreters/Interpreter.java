package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.process.Commands;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What can be asked of a language's interpreter: to run code, to call what cells have defined, and
 * to show or copy its state. Each is a job for {@link JobRunner}.
 */
public final class Interpreter {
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
   * @param requestId that of the client's message, by which a widget takes the cell's outputs
   */
  public record Cell(
      String file,
      int count,
      boolean isHidden,
      List<String> magics,
      String requestId,
      Sequel sequel) {}

  /**
   * The code that gives another interpreter this one's variables, tools and hooks.
   *
   * @param remarks on what is left out; may be empty
   * @param shapes of its variables
   */
  public record Copy(String code, String remarks, Map<String, String> shapes) {}

  /**
   * What an interpreter's globals hold.
   *
   * @param values of the names that were asked for and exist, as text
   * @param shapes a few words on each variable's type and size
   */
  public record Globals(Map<String, String> values, Map<String, String> shapes) {}

  /** {@code found} is the expression's value, or else what it raised. */
  public record Evaluated(boolean holds, String found, @Nullable String raised) {}

  private final Host host;
  private final JobRunner jobs;
  private final ToolSpec spec;
  private volatile @Nullable Copy inherited;

  /** Starts nothing yet. */
  public Interpreter(Language language, Host host) {
    this.host = host;
    this.jobs =
        new JobRunner(
            language, host.commands(), host.definitions(), host.callbacks(), this::unsentVariables);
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
    request.put("parent", cell.requestId());
    return resultOrThrow(run(request, context, cell.isHidden() ? null : cell.sequel()), context);
  }

  /** Hands Python a comm message from the page, and waits for the callbacks that it sets off. */
  public void receive(JsonNode message, RunContext context) {
    ObjectNode request = request("comm").set("message", message);
    request.set("parent", message.path("header").path("msg_id"));
    CallContext user = JobRunner.ofUser(context);
    resultOrThrow(run(request, user), user);
  }

  /** Says, from now on, whether what has been made here so far still exists. */
  public BooleanSupplier lifetime() {
    return jobs.lifetime();
  }

  /** Evaluates Jupyter's user_expressions, and gives a value or an error for each name. */
  public JsonNode report(JsonNode expressions, Cancellation cancellation) {
    var unseen = new RunContext(event -> {}, Person.NOBODY, cancellation);
    return masked(
        ask(request("expressions").set("all", expressions), unseen)
            .valueOrThrow(Execution.Failure::line));
  }

  private static ToolResult resultOrThrow(Execution execution, CallContext context) {
    Execution.Failure failure = execution.failure().orElse(null);
    if (failure == null) {
      return execution.result();
    }
    if (failure.traceback().isEmpty()) {
      context.cancellation().throwIfCancelled();
    }
    throw new CodeException(failure, execution.result());
  }

  /** The functions that the user's code has marked as tools. */
  public List<Tool> tools() {
    return own(Definitions.Role.TOOL)
        .map(tool -> Tool.of(tool.spec(), (arguments, context) -> call(tool, arguments, context)))
        .toList();
  }

  /** Starts the process before it is needed, so that the first cell need not wait for it. */
  public void startAhead() {
    jobs.startAhead();
  }

  /** Whether it has run a job, and so may have variables. */
  public boolean isStarted() {
    return jobs.isStarted();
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
    if (!jobs.isUsable() || (hooks.isEmpty() && offered.stream().noneMatch(this::runs))) {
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
          "Each run needs its own {0}. {1}",
          "Make that value inside the tool, or offer other tools with --tools.",
          name(),
          result.text().strip());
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

  /** Loads the inherited copy now, so that the tools and hooks in it are defined. */
  public void restoreInherited(CallContext context) {
    Copy copy = inherited;
    inherited = null;
    if (copy == null) {
      return;
    }
    var quiet = new CallContext(context.call(), context.run().apart(unseen -> {}), null);
    ToolResult result = run(request("run").put("code", copy.code()), quiet).result();
    context.cancellation().throwIfCancelled();
    // A tool that was refused in its cell is refused again, which is no loss.
    if (!result.ok() && !result.summary().english().equals("not a tool")) {
      throw new IagentException(
          "The cells' variables could not be copied: {0}",
          "Delete that variable.", Texts.cutMiddle(result.text(), 600));
    }
  }

  /**
   * Looks at the globals. It starts nothing, so there are none until a cell has run.
   *
   * @param asRows whether a table is wanted as JSON
   */
  public Globals look(Collection<String> names, boolean asRows, RunContext context) {
    Copy waiting = inherited;
    if (waiting != null || !jobs.isUsable()) {
      return new Globals(Map.of(), waiting == null ? Map.of() : waiting.shapes());
    }
    ObjectNode request = request("look").put("rows", asRows);
    names.forEach(request.putArray("names")::add);
    JsonNode seen =
        ask(request, context)
            .valueOrThrow(
                failure ->
                    Text.of("{0} could not show its variables: {1}", name(), failure.line()));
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
        .map(failure -> new Evaluated(false, failure.line().english(), failure.name().english()))
        .orElse(new Evaluated(value.path("holds").asBoolean(), value.path("text").asText(), null));
  }

  /**
   * Has Python write one cell that does what some steps did. Gives its "code", and the names that
   * it "needs" from the user's own cells.
   */
  public JsonNode keep(JsonNode steps, RunContext context) {
    return ask(request("keep").set("steps", steps), context)
        .valueOrThrow(
            failure -> Text.of("Python could not read the task's code: {0}", failure.message()));
  }

  /** Whether cells have defined tools or hooks here. */
  public boolean hasDefinitions() {
    return Stream.of(Definitions.Role.values()).flatMap(this::own).findAny().isPresent();
  }

  /** Runs a job of the user's, which is no call of a tool. */
  private Execution ask(ObjectNode request, RunContext context) {
    Execution execution = run(request, JobRunner.ofUser(context));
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
   * It gives a missing node if there is none to be had. A {@code detail} of 1 asks for source code.
   */
  public JsonNode helpTyping(String kind, String code, int cursor, int detail) {
    var unseen = new RunContext(event -> {}, Person.NOBODY, new Cancellation());
    try {
      return masked(
          ask(request(kind).put("code", code).put("cursor", cursor).put("detail", detail), unseen)
              .value());
    } catch (IagentException e) {
      return MissingNode.getInstance(); // Running the cell will say what is wrong.
    }
  }

  String name() {
    return jobs.language();
  }

  /** Runs a job to its end. */
  Execution run(ObjectNode request, CallContext context) {
    return run(request, context, null);
  }

  private Execution run(ObjectNode request, CallContext context, @Nullable Sequel sequel) {
    context.cancellation().throwIfCancelled();
    try (var unused = jobs.takeTurn(context)) {
      restoreInherited(context);
      return jobs.run(request, context, host.modelTimeout(), sequel);
    }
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
          Text.of("lost"),
          Text.of(
              "The tool {0} was lost when {1} had to start again. Run the cell that defines {2} again.",
              name, name(), tool.function()));
    }
    return run(request("call").put("name", name).set("arguments", arguments), context).result();
  }

  /** Only what is new to the process, so that code can give a name a value of its own. */
  private JsonNode unsentVariables(ChildLink link) {
    ObjectNode unsent = Json.object();
    for (var named : host.variables().get().entrySet()) {
      if (link.isNews(named.getKey(), named.getValue().serial())) {
        unsent.set(named.getKey(), masked(named.getValue().value()));
      }
    }
    return unsent;
  }
}
