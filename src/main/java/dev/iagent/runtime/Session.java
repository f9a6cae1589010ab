package dev.iagent.runtime;

import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Message;
import dev.iagent.core.Secrets;
import dev.iagent.core.Tool;
import dev.iagent.local.LocalServers;
import dev.iagent.local.ModelFiles;
import dev.iagent.local.ServerProgram;
import dev.iagent.memory.ContextWindow;
import dev.iagent.memory.ConversationLog;
import dev.iagent.memory.History;
import dev.iagent.net.Network;
import dev.iagent.providers.ModelClient;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** All that lasts from one cell to the next. Nothing is opened or started until a cell needs it. */
public final class Session implements AutoCloseable {
  private final Path folder;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Settings settings;
  private final Network network;
  private final ModelClient modelClient;
  private final HeldLimits heldLimits;
  private final Variables variables;
  private final NamedAgents agents;
  private final Recordings recordings;
  private final Ledger ledger;
  private final FolderTools folderTools;
  private final LocalServers localServers;
  private final String branch;
  private final List<Tool> addedTools = new CopyOnWriteArrayList<>();
  private final LastRun lastRun = new LastRun();
  private @Nullable History history;
  private @Nullable Workbench workbench;

  /**
   * Starts a session.
   *
   * @param folder the kernel's working folder, which is the notebook's
   */
  public Session(Path folder, Map<String, String> environment) {
    this.folder = folder.toAbsolutePath();
    this.environment = environment;
    this.secrets = new Secrets();
    this.settings = new Settings(this.folder, environment, secrets);
    this.network = new Network(settings::variable, settings::file);
    this.modelClient = new ModelClient(network);
    this.heldLimits = new HeldLimits(settings, this.folder);
    this.variables = new Variables();
    this.agents = new NamedAgents();
    this.recordings = new Recordings();
    this.ledger = new Ledger();
    this.branch = "";
    this.folderTools = new FolderTools(this);
    this.localServers =
        new LocalServers(
            new ServerProgram(environment, secrets),
            new ModelFiles(settings::variable, settings::file, network));
  }

  private Session(Session trunk, String branch) {
    this.folder = trunk.folder;
    this.environment = trunk.environment;
    this.secrets = trunk.secrets;
    this.settings = trunk.settings;
    this.network = trunk.network;
    this.modelClient = trunk.modelClient;
    this.heldLimits = trunk.heldLimits;
    this.variables = trunk.variables;
    this.agents = trunk.agents;
    this.recordings = trunk.recordings;
    this.ledger = trunk.ledger;
    this.branch = branch;
    this.folderTools = trunk.folderTools;
    this.localServers = trunk.localServers;
  }

  /**
   * A session beside this one, with an empty conversation and its own copy of the workspace.
   *
   * @param label tells its tasks from those of other branches in a recording
   */
  public Session branch(String label, Cancellation cancellation) {
    var other = new Session(this, label);
    other.workInTemporaryFolder(workbench().workspace().root(), cancellation);
    other.addedTools.addAll(cellTools());
    return other;
  }

  /** Offers a tool that a program has made. */
  public void addTool(Tool tool) {
    if (workbench().tools().names().contains(tool.spec().name())) {
      throw new IagentException(
          "There is already a tool named " + tool.spec().name() + ".", "Choose another name.");
    }
    addedTools.add(tool);
  }

  /** The tools that cells have defined, which last as long as the workspace. */
  public synchronized List<Tool> cellTools() {
    return workbench == null ? List.of() : workbench.extensions().cellTools();
  }

  List<Tool> addedTools() {
    return addedTools;
  }

  public LastRun lastRun() {
    return lastRun;
  }

  /** Forgets every conversation, and what checks would have looked at. */
  public void reset() {
    history().reset();
    lastRun.forget();
  }

  ContextWindow windowOn(List<Message> whole) {
    int turns = settings.integer(Setting.HISTORY_TURNS).orElse(Integer.MAX_VALUE);
    return new ContextWindow(whole, history().summaries(), turns);
  }

  Optional<String> branchLabel() {
    return Optional.of(branch).filter(label -> !label.isEmpty());
  }

  /** Picks up edits to the settings files, puts them into effect, and returns any new warnings. */
  public List<String> refreshSettings() {
    List<String> warnings = new ArrayList<>(settings.refresh());
    warnings.addAll(heldLimits.enforce());
    LocalModels.stopUnchosen(this);
    Diagnostics.setLevel(settings.text(Setting.LOG_LEVEL).orElseThrow());
    return warnings;
  }

  public Path folder() {
    return folder;
  }

  public Secrets secrets() {
    return secrets;
  }

  public Settings settings() {
    return settings;
  }

  public Variables variables() {
    return variables;
  }

  public NamedAgents agents() {
    return agents;
  }

  public Recordings recordings() {
    return recordings;
  }

  public Ledger ledger() {
    return ledger;
  }

  public synchronized History history() {
    if (history == null) {
      // Branches log apart, so that --resume does not take one for the notebook's conversation.
      Path logs = settings.home().resolve(branch.isEmpty() ? "logs" : "logs/branches");
      Path log = logs.resolve(ConversationLog.newName());
      String notebook = environment.getOrDefault("JPY_SESSION_NAME", "");
      history = new History(new ConversationLog(log, folder, notebook, secrets));
    }
    return history;
  }

  public synchronized Workbench workbench() {
    if (workbench == null) {
      workbench = new Workbench(folder, false, this);
    }
    return workbench;
  }

  /** Moves the work to another folder, which is made if need be. */
  public void workIn(Path newFolder) {
    Workbench current = workbench;
    if (current != null
        && current.isTemporary()
        && newFolder.startsWith(current.workspace().root())) {
      throw new IagentException(
          "That is in the temporary workspace, which is deleted when you leave it.",
          "Stay in it, or choose a folder outside it.");
    }
    try {
      Files.createDirectories(newFolder);
    } catch (IOException e) {
      throw IagentException.couldNot("make the folder " + newFolder, e);
    }
    replaceWorkbench(new Workbench(newFolder, false, this));
  }

  /** Starts a new conversation in a new folder, empty or a copy of {@code template}. */
  public void workInTemporaryFolder(@Nullable Path template, Cancellation cancellation) {
    replaceWorkbench(Workbench.temporary(template, this, cancellation));
    reset();
  }

  Network network() {
    return network;
  }

  ModelClient modelClient() {
    return modelClient;
  }

  FolderTools folderTools() {
    return folderTools;
  }

  LocalServers localServers() {
    return localServers;
  }

  HeldLimits heldLimits() {
    return heldLimits;
  }

  Map<String, String> environment() {
    return environment;
  }

  @Override
  public void close() {
    closeWorkbench();
    if (branch.isEmpty()) {
      folderTools.close();
      localServers.close();
    }
  }

  private synchronized void closeWorkbench() {
    if (workbench != null) {
      workbench.close();
    }
  }

  private synchronized void replaceWorkbench(Workbench next) {
    closeWorkbench();
    workbench = next;
  }
}
