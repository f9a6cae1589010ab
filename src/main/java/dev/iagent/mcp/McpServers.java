package dev.iagent.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.core.Cancellation;
import dev.iagent.core.IagentException;
import dev.iagent.core.Parallel;
import dev.iagent.core.RunContext;
import dev.iagent.core.Secrets;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolSource;
import dev.iagent.net.Network;
import dev.iagent.workspace.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The servers that mcp.json lists. They start at first need, and all runs share them. */
public final class McpServers implements ToolSource, AutoCloseable {
  private static final long LARGEST_FILE = 1_000_000;
  private static final int MOST_AT_ONCE = 16;
  private static final Duration PAUSE = Duration.ofMillis(20);

  private final Path file;
  private final Surroundings surroundings;
  private final Supplier<Set<String>> takenNames;
  private final ReentrantLock changing = new ReentrantLock();
  private volatile List<Server> servers = List.of();
  private volatile boolean closed;
  // Guarded by the lock: the text that the servers come from, and the file's last reported fault.
  private String loaded = "";
  private String reported = "";

  /**
   * Reads and starts nothing yet.
   *
   * @param environment the kernel's variables, of which a server gets only the basics
   * @param variables looks up the name in {@code ${NAME}}
   * @param takenNames the names of all other tools
   */
  public McpServers(
      Path mcpJson,
      Map<String, String> environment,
      Function<String, Optional<String>> variables,
      Secrets secrets,
      Network network,
      Supplier<Set<String>> takenNames) {
    this.file = mcpJson.toAbsolutePath();
    Path folder = Objects.requireNonNullElse(file.getParent(), file);
    this.surroundings = new Surroundings(folder, environment, variables, secrets, network);
    this.takenNames = takenNames;
  }

  public Path file() {
    return file;
  }

  @Override
  public List<Tool> tools() {
    if (servers.isEmpty()) {
      return List.of();
    }
    var names = new ToolNames(takenNames.get());
    return servers.stream().flatMap(server -> server.tools(names).stream()).toList();
  }

  @Override
  public void prepare(RunContext context) {
    lock(context.cancellation());
    try {
      reloadOrReport(context);
      start(context::notice, context.cancellation());
    } finally {
      changing.unlock();
    }
  }

  /**
   * Starts what is not running, and says how each server stands.
   *
   * @param restart whether to stop them all first, and to try those that failed again
   * @throws IagentException if the file cannot be read
   */
  public List<ServerStatus> survey(boolean restart, Cancellation cancellation) {
    lock(cancellation);
    try {
      if (restart) {
        replace(List.of());
        loaded = "";
      }
      reload();
      start(notice -> {}, cancellation);
      var names = new ToolNames(takenNames.get());
      return servers.stream().map(server -> server.status(names)).toList();
    } finally {
      changing.unlock();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    replace(List.of());
  }

  private void lock(Cancellation cancellation) {
    while (!changing.tryLock()) {
      cancellation.sleep(PAUSE);
    }
  }

  private void reloadOrReport(RunContext context) {
    try {
      reload();
    } catch (IagentException e) {
      if (!e.problem().equals(reported)) {
        reported = e.problem();
        context.notice(e.getMessage());
      }
    }
  }

  /** A file with a fault leaves the servers as they were. */
  private void reload() {
    String name = String.valueOf(file.getFileName());
    String text = Files.exists(file) ? TextFiles.read(file, name, LARGEST_FILE) : "";
    if (!text.equals(loaded)) {
      replace(McpFile.entries(text, name).entrySet().stream().map(this::serverFor).toList());
      loaded = text;
    }
    reported = "";
  }

  private Server serverFor(Map.Entry<String, JsonNode> listed) {
    var entry = new ServerEntry(listed.getValue());
    return servers.stream()
        .filter(server -> server.name().equals(listed.getKey()) && server.runsAs(entry))
        .findFirst()
        .orElseGet(() -> new Server(listed.getKey(), entry, surroundings));
  }

  private synchronized void replace(List<Server> wanted) {
    List<Server> before = servers;
    servers = closed ? List.of() : wanted;
    before.stream().filter(server -> !servers.contains(server)).forEach(Server::close);
  }

  private void start(Consumer<String> notices, Cancellation cancellation) {
    List<Server> idle = servers.stream().filter(Server::needsStart).toList();
    Parallel.map(idle, MOST_AT_ONCE, server -> server.start(cancellation)).stream()
        .flatMap(List::stream)
        .forEach(notices);
  }
}
