package dev.iagent.session;

import dev.iagent.agent.Listener;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Span;
import dev.iagent.conversation.ConversationLog;
import dev.iagent.conversation.History;
import dev.iagent.conversation.Journal;
import dev.iagent.grammar.PlainCells;
import dev.iagent.model.local.LocalEmbedder;
import dev.iagent.model.local.LocalServers;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.session.settings.Settings;
import dev.iagent.session.tracing.Tracing;
import dev.iagent.session.trust.Trust;
import dev.iagent.tool.interpreters.ClassPath;
import dev.iagent.tool.mcp.Relocation;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Builds the parts that last from one cell to the next, and closes them. None of them knows the
 * session. Nothing is opened or started until a cell needs it.
 */
public final class Session implements AutoCloseable {
  // A branch shares these.
  private final Settings settings;
  private final Network network;
  private final Trust trust;
  private final NamedAgents agents;
  private final Models models;
  private final Recordings recordings;
  private final Ledger ledger;
  private final Embeddings embeddings;
  private final ClassPath classPath;
  private final CodeNetwork codeNetwork;
  private final Tracing tracing;
  private final Program program;
  private final PlainCells plainCells;

  // A branch has its own of these.
  private final String label;
  private final Variables variables;
  private final FolderTools folderTools;
  private final Workbenches workbenches;
  private final History history = new History(this::openLog);
  private final Runs runs = new Runs();
  private final OpenCells cells = new OpenCells(this::tools);

  /** {@code folder} is the kernel's working folder, which is the notebook's. */
  public Session(Path folder, Map<String, String> environment) {
    this(folder, environment, PlainCells.TASKS);
  }

  public Session(Path folder, Map<String, String> environment, PlainCells plainCells) {
    this(folder, environment, new LocalServers.Pool(), Program.NONE, plainCells);
  }

  /** Sessions with one pool share the servers of local models. */
  public Session(
      Path folder, Map<String, String> environment, LocalServers.Pool pool, Program program) {
    this(folder, environment, pool, program, PlainCells.TASKS);
  }

  private Session(
      Path folder,
      Map<String, String> environment,
      LocalServers.Pool pool,
      Program program,
      PlainCells plainCells) {
    this.program = program;
    this.plainCells = plainCells;
    settings = new Settings(folder, environment, new Secrets());
    network = new Network(settings::variable, settings::file);
    trust = FolderTools.trustFor(settings, network);
    agents = new NamedAgents();
    models =
        new Models(
            settings,
            network,
            agents,
            pool,
            () -> workbenches().workspace().root(),
            program.model());
    recordings = new Recordings();
    ledger = new Ledger();
    embeddings = new Embeddings(settings, network, recordings, ledger, new LocalEmbedder());
    classPath = new ClassPath();
    codeNetwork = new CodeNetwork(settings, network, recordings);
    tracing = new Tracing(settings, network, runs::spans);
    label = "";
    variables = new Variables();
    folderTools = new FolderTools(settings, trust, network, Relocation.NONE);
    workbenches = newWorkbenches();
    recordings.beforeWrite(
        file -> workbenches.ifOpen().ifPresent(bench -> bench.tracker().ignore(file)));
  }

  private Session(Session parent, String label, Relocation relocation) {
    settings = parent.settings;
    network = parent.network;
    trust = parent.trust;
    agents = parent.agents;
    models = parent.models;
    recordings = parent.recordings;
    ledger = parent.ledger;
    embeddings = parent.embeddings;
    classPath = parent.classPath;
    codeNetwork = parent.codeNetwork;
    tracing = parent.tracing;
    program = parent.program;
    plainCells = parent.plainCells;
    this.label = label;
    variables = parent.variables.copy();
    folderTools = new FolderTools(settings, trust, network, relocation);
    workbenches = newWorkbenches();
  }

  private Workbenches newWorkbenches() {
    return new Workbenches(
        new WorkbenchMaker(
            settings,
            network,
            embeddings,
            variables,
            plainCells,
            classPath,
            codeNetwork,
            cells,
            program.approver()));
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
    var other = new Session(this, name, new Relocation(root, copy));
    other.workbenches.open(Workspace.at(copy).standingInFor(workbench().workspace()), true, hidden);
    return other;
  }

  public CellTransaction begin(@Nullable String cellId) {
    return new CellTransaction(cellId, history, workbenches, settings);
  }

  public TaskRunner runner(CellTransaction cell) {
    var prompts = new Prompts(settings, models, tools(), workbenches, cell.run(), label);
    return new TaskRunner(
        cell,
        tools(),
        modelChain(cell.onMiss()),
        new TaskHelp(models, workbenches),
        prompts,
        agents,
        workbenches,
        runs);
  }

  /** Answers the code that is started within a cell's span, until the result is closed. */
  public Cancellation.Registration answerCodeIn(
      Span cell, TaskRunner runner, CodeCalls.Magics magics) {
    Optional.ofNullable(runner.cell().run().cellId()).ifPresent(recordings::beginCell);
    Cancellation.Registration open =
        cells.open(
            cell,
            new CodeCalls(runner, tools(), agents, embeddings, codeNetwork, settings, magics));
    return () -> {
      open.close();
      codeNetwork.settle();
    };
  }

  public ModelChain modelChain(MissChoice onMiss) {
    return new ModelChain(models, recordings, ledger, settings, onMiss);
  }

  /** Answers a program that runs outside any notebook, with the recordings as they now are. */
  public GatewayBackend backend(
      RunContext context, Consumer<IagentException> onFailure, Function<Text, String> wording) {
    recordings.replay().flatMap(Replay::warning).ifPresent(context::notice);
    return new GatewayBackend(
        modelChain(new MissChoice())::askForProgram,
        texts -> embeddings.embed(texts, context),
        settings,
        context,
        onFailure,
        wording);
  }

  public ToolRegistry tools() {
    return new ToolRegistry(workbenches, folderTools, program, agents, trust, secrets());
  }

  public Settings settings() {
    return settings;
  }

  public PlainCells plainCells() {
    return plainCells;
  }

  public Trust trust() {
    return trust;
  }

  public NamedAgents agents() {
    return agents;
  }

  public Models models() {
    return models;
  }

  public Recordings recordings() {
    return recordings;
  }

  public CodeNetwork codeNetwork() {
    return codeNetwork;
  }

  public Ledger ledger() {
    return ledger;
  }

  public Variables variables() {
    return variables;
  }

  public Runs runs() {
    return runs;
  }

  public History history() {
    return history;
  }

  public FolderTools folderTools() {
    return folderTools;
  }

  public Workbenches workbenches() {
    return workbenches;
  }

  public Secrets secrets() {
    return settings.secrets();
  }

  public Workbench workbench() {
    return workbenches.current();
  }

  /** Picks up edits to the settings files, puts them into effect, and gives any new warnings. */
  public void refreshSettings(RunContext cell) {
    trust.beginCell(cell);
    models.stopUnchosen();
    tracing.report(cell::notice);
  }

  @Override
  public void close() {
    if (label.isEmpty()) {
      Journal.awaitAll(); // It may still read the workspace's files.
    }
    workbenches.close();
    folderTools.close();
    if (label.isEmpty()) {
      models.close();
      tracing.close();
    }
  }

  /** A journal for one cell, or one program. Its runs also go to otlp_endpoint. */
  public Journal newJournal() {
    return new Journal(
            () -> Journal.folderIn(settings.home()).resolve(ConversationLog.newName()), secrets())
        .alsoTo(tracing);
  }

  /** Sends runs to otlp_endpoint, for a program that keeps no journal. */
  public Listener tracing() {
    return tracing;
  }

  private ConversationLog openLog() {
    // Branches log apart, so that --resume does not take one for the notebook's conversation.
    Path logs = settings.home().resolve(label.isEmpty() ? "logs" : "logs/branches");
    String notebook = settings.notebookName();
    return new ConversationLog(
        logs.resolve(ConversationLog.newName()), settings.folder(), notebook, secrets());
  }
}
