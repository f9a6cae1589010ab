package dev.iagent.session;

import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.Hook;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Toolbox;
import dev.iagent.session.trust.Trust;
import dev.iagent.tool.SteppedTool;
import dev.iagent.tool.interpreters.CodeException;
import dev.iagent.tool.knowledge.Knowledge;
import dev.iagent.tool.shell.BashTool;
import dev.iagent.tool.skills.Skills;
import dev.iagent.util.Decorators;
import dev.iagent.util.Io;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FullPaths;
import dev.iagent.workspace.changes.ChangeTracker;
import dev.iagent.workspace.process.Commands;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All tools and agents, by name. If two share a name, an agent that is listed in --tools wins, then
 * a tool from a cell or a program, then a built-in. An MCP server's tool is renamed.
 */
public record ToolRegistry(
    Workbenches workbenches,
    FolderTools folder,
    Program program,
    NamedAgents agents,
    Trust trust,
    Secrets secrets) {
  public static final String CUT =
      "The result was too long, so its text lacks a part. A line in it says which.";

  // Above what the built-in tools allow themselves, since they know better where to cut.
  private static final int MAX_RESULT_CHARACTERS = 60_000;

  /** A call goes down this list, and its result comes back up. */
  private List<UnaryOperator<Tool>> decorators(boolean stepwise) {
    return List.of(
        tool -> stepwise ? new SteppedTool(tool) : tool,
        this::masked,
        this::hooked,
        tool -> workbench().approvals().guard(tool, program.approver()),
        tool -> trust.watching(tool, workbenches.workspace()),
        this::tracked,
        this::keptInCopy,
        this::explained,
        ToolRegistry::announced);
  }

  /** The tools that are known without starting anything. */
  public Toolbox known() {
    Map<String, Tool> all = withoutServers();
    folder
        .servers()
        .tools(takenFromServers(all))
        .forEach(tool -> all.put(tool.spec().name(), tool));
    return new Toolbox(all.values());
  }

  /** All the tools, for which servers may have to be started. */
  public Toolbox all(RunContext context) {
    folder.start(context);
    return known();
  }

  /** The tool of a name. No more is started than finding it takes. */
  public Tool named(String name, RunContext context) {
    return own()
        .filter(tool -> tool.spec().name().equals(name))
        .findFirst()
        .or(() -> Optional.ofNullable(workbench().builtInTools().get(name)))
        .orElseGet(() -> (known().names().contains(name) ? known() : all(context)).named(name));
  }

  /** The built-in tools that none of the user's has replaced. */
  public Set<String> builtInNames() {
    Set<String> names = new HashSet<>(workbench().builtInTools().keySet());
    own().forEach(tool -> names.remove(tool.spec().name()));
    return names;
  }

  /** The names that a server's tool may not have, since others have or may come to. */
  public Set<String> takenFromServers() {
    return takenFromServers(withoutServers());
  }

  /** Refuses servers through which runs in copies of the workspace could see each other's work. */
  public void checkKeptApart(Set<String> offered) {
    folder.servers().checkKeptApart(workbenches.workspace().root(), offered, takenFromServers());
  }

  Toolbox offeredFor(Task task, Function<AgentDefinition, Tool> asTool, RunContext context) {
    Map<String, Tool> offered = new LinkedHashMap<>();
    Stream<String> helpers =
        Stream.concat(helpersOf(task.agent()), task.handover().helpers().stream());
    Stream.concat(toolsOf(task.agent(), context), helpers.map(agents::named).map(asTool))
        .map(tool -> Decorators.wrap(tool, decorators(task.stepwise())))
        .forEach(tool -> offered.put(tool.spec().name(), tool));
    return new Toolbox(offered.values());
  }

  /** The names of the tools that an agent can call, itself or through other agents. */
  public Set<String> reachableBy(AgentDefinition agent, RunContext context) {
    List<AgentDefinition> reached = new ArrayList<>(List.of(agent));
    for (int i = 0; i < reached.size(); i++) {
      helpersOf(reached.get(i))
          .map(agents::named)
          .filter(next -> !reached.contains(next))
          .forEachOrdered(reached::add);
    }
    return reached.stream()
        .flatMap(each -> toolsOf(each, context))
        .map(tool -> tool.spec().name())
        .collect(Collectors.toSet());
  }

  /** Runs a call that the user typed. */
  public ToolResult runForUser(Tool tool, String arguments, RunContext context) {
    trust.requireAnswers();
    var call = new ToolCall(UUID.randomUUID().toString(), tool.spec().name(), arguments);
    return new Toolbox(List.of(Decorators.wrap(tool, decorators(false)))).runForUser(call, context);
  }

  /** Runs the code of a cell. It is no call in the trace, and its failure is thrown. */
  public ToolResult runCell(Tool interpreter, ToolCall call, RunContext context) {
    trust.requireAnswers();
    return Io.get(
        Text.of("run the cell"),
        () ->
            Decorators.wrap(interpreter, decorators(false))
                .call(Json.parseOrMissing(call.arguments()), new CallContext(call, context, null)));
  }

  /** Runs a command that the user typed as a check. */
  public ToolResult runCommand(String command, RunContext context) {
    Tool shell = Objects.requireNonNull(workbench().builtInTools().get("bash"));
    return runForUser(
        shell, Json.object().put(shell.spec().mainParameter(), command).toString(), context);
  }

  private Stream<Tool> toolsOf(AgentDefinition agent, RunContext context) {
    return agent.tools().equals(ToolChoice.USUAL)
        ? group(ToolChoice.ALL, context)
        : agent.tools().names().stream()
            .filter(name -> !isHelper(name, agent))
            .flatMap(
                name -> isGroup(name) ? group(name, context) : Stream.of(named(name, context)));
  }

  private Stream<String> helpersOf(AgentDefinition agent) {
    return agent.tools().names().stream().filter(name -> isHelper(name, agent));
  }

  // An agent cannot call itself, so the agent "calculator" may have the tool of that name.
  private boolean isHelper(String name, AgentDefinition of) {
    return agents.names().contains(name)
        && !isGroup(name)
        && !(name.equals(of.name()) && withoutServers().containsKey(name));
  }

  private boolean isGroup(String name) {
    return ToolChoice.GROUPS.contains(name) && !known().names().contains(name);
  }

  private Stream<Tool> group(String name, RunContext context) {
    if (name.equals(ToolChoice.NONE)) {
      return Stream.empty();
    }
    Toolbox all = all(context);
    return all.names().stream()
        .map(all::named)
        .filter(tool -> name.equals(ToolChoice.ALL) || tool.spec().readOnly());
  }

  private Workbench workbench() {
    return workbenches.current();
  }

  private Stream<Tool> own() {
    return Stream.concat(program.tools().stream(), workbenches.interpreters().tools().stream());
  }

  private Map<String, Tool> withoutServers() {
    Map<String, Tool> tools = new LinkedHashMap<>(workbench().builtInTools());
    Stream.of(workbench().knowledge().tools(), folder.skills().tools(), own().toList())
        .flatMap(List::stream)
        .forEach(tool -> tools.put(tool.spec().name(), tool));
    return tools;
  }

  private Set<String> takenFromServers(Map<String, Tool> others) {
    Set<String> names = new HashSet<>(others.keySet());
    String java = workbenches.interpreters().java().tool().spec().name();
    names.addAll(List.of(Skills.TOOL_NAME, Knowledge.TOOL_NAME, java));
    names.addAll(agents.names());
    return names;
  }

  private Tool hooked(Tool tool) {
    return Hook.around(workbenches.interpreters().hooked(tool), program.before(), program.after());
  }

  private Tool masked(Tool tool) {
    // A skill has a limit of its own, and instructions with a gap are wrong.
    int most = MAX_RESULT_CHARACTERS * (tool.spec().name().equals(Skills.TOOL_NAME) ? 4 : 1);
    return tool.around(
        (arguments, context) -> {
          ToolResult result = tool.call(arguments, context);
          return result.withText(Texts.cutMiddle(secrets.mask(result.text()), most));
        });
  }

  /** In a copy, what runs outside the sandbox would follow a full path to the real workspace. */
  private Tool keptInCopy(Tool tool) {
    FullPaths paths = workbenches.workspace().fromOriginal();
    if (paths.from().equals(paths.to())
        || (workbench().commands().isSandboxed()
            && withoutServers().containsKey(tool.spec().name()))) {
      return tool;
    }
    return tool.around(
        (arguments, context) -> tool.call(Json.mapText(arguments, paths::moveIn), context));
  }

  /** Tells the user when the sandbox is the cause of an error. */
  private Tool explained(Tool tool) {
    Tool.Body explaining =
        (arguments, context) -> {
          try {
            return explain(tool.call(arguments, context), context);
          } catch (CodeException e) {
            explain(e.result(), context);
            throw e;
          }
        };
    boolean runsCode =
        !tool.spec().language().isEmpty() || workbenches.interpreters().hasTool(tool.spec().name());
    return runsCode ? tool.around(explaining) : tool;
  }

  private ToolResult explain(ToolResult result, CallContext context) {
    Commands commands = workbench().commands();
    commands.explain(result.text(), BashTool.roleOf(context)).ifPresent(context.run()::notice);
    return result;
  }

  /**
   * Reports the arguments that a call really ran with, since a person or a hook may have changed
   * them.
   */
  private static Tool announced(Tool tool) {
    return tool.around(
        (arguments, context) -> {
          ToolResult result = tool.call(arguments, context);
          if (tool.spec().risk().mayChangeFiles() && context.origin() == CallContext.Origin.MODEL) {
            context.run().emit(new Event.CallRan(context.call(), arguments, result));
          }
          return result;
        });
  }

  /** Scans the files before and after a call. That may be slow, so it comes after approval. */
  private Tool tracked(Tool tool) {
    ToolSpec spec = tool.spec();
    Tool.Body tracking =
        (arguments, context) -> {
          ChangeTracker tracker = workbench().tracker();
          if (spec.risk() == ToolSpec.Risk.WRITES_FILE) {
            Path file =
                workbenches.workspace().resolve(arguments.path(spec.mainParameter()).asText());
            return tracker.watchFile(
                file, context.cancellation(), () -> tool.call(arguments, context));
          }
          try (var unused = tracker.watchAll(context.cancellation())) {
            return tool.call(arguments, context);
          }
        };
    return spec.risk().mayChangeFiles() ? tool.around(tracking) : tool;
  }
}
