package dev.iagent.session;

import dev.iagent.agent.RunContext;
import dev.iagent.conversation.ConversationLog;
import dev.iagent.conversation.History;
import dev.iagent.model.local.LocalServers;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.settings.Settings;
import dev.iagent.session.trust.Trust;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.tool.mcp.Relocation;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Sweeper;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds the parts that last from one cell to the next, and closes them. None of them knows the
 * session. Nothing is opened or started until a cell needs it.
 */
public final class Session implements AutoCloseable {
  /** The parts that a session has in common with its branches. */
  private record Shared(
      Settings settings,
      Network network,
      Trust trust,
      Interpreters.Lasting lasting,
      NamedAgents agents,
      Models models,
      Recordings recordings,
      Ledger ledger,
      Embeddings embeddings) {
    Shared withOwnVariables() {
      return new Shared(
          settings,
          network,
          trust,
          new Interpreters.Lasting(
              lasting.variables().copy(), lasting.jars(), lasting.access(), lasting.gateway()),
          agents,
          models,
          recordings,
          ledger,
          embeddings);
    }
  }

  private final Shared shared;
  private final String label;
  private final History history;
  private final FolderTools folderTools;
  private final Program program;
  private @Nullable Workbench workbench;
  private volatile Callbacks callbacks = Callbacks.NONE;

  /** {@code folder} is the kernel's working folder, which is the notebook's. */
  public Session(Path folder, Map<String, String> environment) {
    this(folder, environment, new LocalServers.Pool(), Program.NONE);
  }

  /** Sessions with one pool share the servers of local models. */
  public Session(
      Path folder, Map<String, String> environment, LocalServers.Pool pool, Program program) {
    this(
        build(new Settings(folder, environment, new Secrets()), pool, program),
        "",
        program,
        Relocation.NONE);
  }

  private Session(Shared shared, String label, Program program, Relocation relocation) {
    this.shared = shared;
    this.label = label;
    this.program = program;
    this.history = new History(this::openLog);
    this.folderTools =
        new FolderTools(shared.settings(), shared.trust(), shared.network(), relocation);
  }

  private static Shared build(Settings settings, LocalServers.Pool pool, Program program) {
    var network = new Network(settings::variable, settings::file);
    Trust trust = FolderTools.trustFor(settings, network);
    var agents = new NamedAgents();
    var models = new Models(settings, network, agents, pool, program.model());
    var recordings = new Recordings();
    var ledger = new Ledger();
    return new Shared(
        settings,
        network,
        trust,
        Interpreters.Lasting.of(settings),
        agents,
        models,
        recordings,
        ledger,
        new Embeddings(settings, network, recordings, ledger));
  }

  /**
   * A session beside this one, with an empty conversation, and its own servers and copy of the
   * workspace.
   *
   * @param name tells its tasks from those of other branches in a recording
   * @param hidden what its copy lacks, and its commands do not see
   */
  public Session branch(String name, List<Path> hidden, Cancellation cancellation) {
    Path root = workbench().workspace().root();
    Path copy = Workspace.real(FileTree.temporaryCopy(root, cancellation));
    hidden.stream()
        .filter(place -> place.startsWith(root))
        .forEach(place -> FileTree.discard(copy.resolve(root.relativize(place))));
    var other = new Session(shared.withOwnVariables(), name, program, new Relocation(root, copy));
    other.replaceWorkbench(other.workbenchIn(copy, true, hidden));
    return other;
  }

  public CellTransaction begin(@Nullable String cellId) {
    return new CellTransaction(cellId, history, this::workbench, settings());
  }

  /** A runner in the workspace as it is now. */
  public TaskRunner runner(CellTransaction cell) {
    Workbench bench = workbench();
    ToolRegistry tools = tools();
    return new TaskRunner(
        cell,
        tools,
        modelChain(cell.onMiss()),
        new TaskHelp(models(), bench),
        new Prompts(settings(), variables(), models(), tools, bench, cell.run(), label),
        agents(),
        new RunScope.Opener(cell, bench, recordings(), settings()));
  }

  public ModelChain modelChain(MissChoice onMiss) {
    return new ModelChain(models(), recordings(), ledger(), settings(), onMiss);
  }

  public ToolRegistry tools() {
    return new ToolRegistry(workbench(), folderTools, program, agents(), trust(), secrets());
  }

  public Settings settings() {
    return shared.settings();
  }

  public Trust trust() {
    return shared.trust();
  }

  public Secrets secrets() {
    return settings().secrets();
  }

  public Variables variables() {
    return lasting().variables();
  }

  public Interpreters.Lasting lasting() {
    return shared.lasting();
  }

  /** Says who answers what code asks of the kernel, from now on. */
  public void answerCodeWith(Callbacks next) {
    callbacks = next;
  }

  /** What the {@code {{names}}} in a text stand for. */
  public Values valuesIn(String text, RunContext context) {
    Set<String> names = Variables.namesIn(text);
    return names.isEmpty()
        ? new Values(Map.of())
        : Values.of(variables(), workbench().interpreters().python().look(names, false, context));
  }

  public Embeddings embeddings() {
    return shared.embeddings();
  }

  public NamedAgents agents() {
    return shared.agents();
  }

  public Models models() {
    return shared.models();
  }

  public Recordings recordings() {
    return shared.recordings();
  }

  public Ledger ledger() {
    return shared.ledger();
  }

  public History history() {
    return history;
  }

  public FolderTools folderTools() {
    return folderTools;
  }

  public synchronized Workbench workbench() {
    if (workbench == null) {
      workbench = workbenchIn(settings().folder(), false, List.of());
    }
    return workbench;
  }

  /** Picks up edits to the settings files, puts them into effect, and returns any new warnings. */
  public List<String> refreshSettings(RunContext cell) {
    List<String> warnings = trust().beginCell(cell);
    models().stopUnchosen();
    return warnings;
  }

  /** Moves the work to a folder, which is made if need be. If it is there already, all stays. */
  public synchronized void workIn(Path folder) {
    if (workbench != null
        && workbench.isTemporary()
        && folder.startsWith(workbench.workspace().root())) {
      throw new IagentException(
          "That is in the temporary workspace, which is deleted when you leave it.",
          "Stay in it, or choose a folder outside it.");
    }
    Path real =
        Io.get("make the folder " + folder, () -> Files.createDirectories(folder).toRealPath());
    if (workbench == null || !real.equals(workbench.workspace().root())) {
      replaceWorkbench(workbenchIn(real, false, List.of()));
    }
  }

  /** Moves the work to a new folder, empty or a copy of {@code template}. */
  public void workInTemporaryFolder(@Nullable Path template, Cancellation cancellation) {
    replaceWorkbench(workbenchIn(FileTree.temporaryCopy(template, cancellation), true, List.of()));
  }

  @Override
  public void close() {
    replaceWorkbench(null);
    folderTools.close();
    if (label.isEmpty()) {
      models().close();
    }
  }

  private synchronized void replaceWorkbench(@Nullable Workbench next) {
    if (workbench != null) {
      workbench.close();
    }
    // A closed one stays, so that a task that is still running can start nothing more.
    workbench = next == null ? workbench : next;
  }

  private Workbench workbenchIn(Path folder, boolean temporary, List<Path> hidden) {
    Sweeper.start(temporary ? settings().folder() : folder, settings().home());
    return Workbench.open(
        folder,
        temporary,
        hidden,
        settings(),
        shared.network(),
        embeddings(),
        lasting(),
        (name, arguments, caller, parts) -> callbacks.answer(name, arguments, caller, parts),
        program.approver());
  }

  private ConversationLog openLog() {
    // Branches log apart, so that --resume does not take one for the notebook's conversation.
    Path logs = settings().home().resolve(label.isEmpty() ? "logs" : "logs/branches");
    String notebook = settings().environment().getOrDefault("JPY_SESSION_NAME", "");
    return new ConversationLog(
        logs.resolve(ConversationLog.newName()), settings().folder(), notebook, secrets());
  }
}
