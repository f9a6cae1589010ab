package dev.iagent.runtime;

import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Secrets;
import dev.iagent.memory.ConversationLog;
import dev.iagent.memory.History;
import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** All that lasts from one cell to the next. Nothing is opened or started until a cell needs it. */
public final class Session implements AutoCloseable {
  private static final DateTimeFormatter LOG_NAME = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss");

  private final Path folder;
  private final Map<String, String> environment;
  private final Secrets secrets = new Secrets();
  private final Settings settings;
  private final Guards guards;
  private final Variables variables = new Variables();
  private final NamedAgents agents = new NamedAgents();
  private final Recordings recordings = new Recordings();
  private final Ledger ledger = new Ledger();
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
    this.settings = new Settings(this.folder, environment, secrets);
    this.guards = new Guards(settings, this.folder);
  }

  /** Picks up edits to the settings files, and returns any new warnings about them. */
  public List<String> refreshSettings() {
    List<String> warnings = new ArrayList<>(settings.refresh());
    warnings.addAll(guards.enforce());
    Diagnostics.setLevel(settings.text(Setting.LOG_LEVEL).orElseThrow());
    return warnings;
  }

  /** A file that the user names: from the working folder, or from {@code ~}. */
  public Path file(String name) {
    try {
      boolean fromHome = name.equals("~") || name.startsWith("~/");
      String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
      return folder.resolve(fromHome ? home + name.substring(1) : name).normalize();
    } catch (InvalidPathException e) {
      throw new IagentException(
          "That is not a valid path: " + e.getReason() + ".", "Choose another name.");
    }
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
      String name =
          "%s-%s.jsonl"
              .formatted(
                  LOG_NAME.format(ZonedDateTime.now(ZoneId.systemDefault())),
                  UUID.randomUUID().toString().substring(0, 6));
      Path log = settings.home().resolve("logs").resolve(name);
      history = new History(new ConversationLog(log, folder, secrets));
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
    if (workbench().isTemporary() && newFolder.startsWith(workbench().workspace().root())) {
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
    history().reset();
  }

  Guards guards() {
    return guards;
  }

  Map<String, String> environment() {
    return environment;
  }

  @Override
  public synchronized void close() {
    if (workbench != null) {
      workbench.close();
    }
  }

  private synchronized void replaceWorkbench(Workbench next) {
    if (workbench != null) {
      workbench.close();
    }
    workbench = next;
  }
}
