package dev.iagent.tool.mcp;

import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Parallel;
import dev.iagent.util.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The servers that mcp.json lists. They start at first need, and all runs share them. */
public final class McpServers implements AutoCloseable {
  private static final int MAX_AT_ONCE = 16;
  private static final List<String> LISTS_OF_CLIENTS =
      List.of(".mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", ".roo/mcp.json");

  private final Path file;
  private final ServerEnvironment environment;
  // Which server owns each tool name, so that a name does not pass to another when one is down.
  private final Map<String, String> owners = new ConcurrentHashMap<>();
  private final ReentrantLock changing = new ReentrantLock();
  private volatile List<Server> servers = List.of();
  private volatile boolean closed;
  // Guarded by the lock: what the servers come from, and the file's last reported fault.
  private McpFile loaded = McpFile.NONE;
  private Text reported = Text.NONE;

  /** Reads and starts nothing yet. */
  public McpServers(Path file, ServerEnvironment environment) {
    this.file = file;
    this.environment = environment;
  }

  public Path file() {
    return file;
  }

  /**
   * A hint for the user, if our list of servers is missing and another client's is in the
   * notebook's folder.
   */
  public Optional<Text> unreadList() {
    return LISTS_OF_CLIENTS.stream()
        .filter(list -> !Files.exists(file) && Files.exists(environment.folder().resolve(list)))
        .findFirst()
        .map(list -> Text.of("{0} is not read. To use it, set mcp_config={0}.", list));
  }

  /** The running servers' tools, under names that are not {@code taken}. */
  public List<Tool> tools(Set<String> taken) {
    var names = new ToolNames(taken, owners);
    return servers.stream().flatMap(server -> server.tools(names).stream()).toList();
  }

  /** What the servers of these tools have to tell a model. */
  public String instructionsFor(List<String> tools) {
    return servers.stream()
        .filter(server -> tools.stream().map(owners::get).anyMatch(server.name()::equals))
        .flatMap(server -> server.instructions().stream())
        .collect(Collectors.joining("\n\n"));
  }

  /** Throws if one of the {@code offered} tools could change a workspace from a copy of it. */
  public void checkKeptApart(Path workspace, Set<String> offered, Set<String> taken) {
    var names = new ToolNames(taken, owners);
    for (Server server : servers) {
      List<String> writers =
          server.tools(names).stream()
              .filter(tool -> !tool.spec().readOnly())
              .map(tool -> tool.spec().name())
              .filter(offered::contains)
              .toList();
      if (!writers.isEmpty()) {
        server.checkKeptApart(workspace, writers);
      }
    }
  }

  /** What the file would start as it is now. An entry with a fault cannot, and is left out. */
  public List<ServerLaunch> launches() {
    try {
      return McpFile.read(file).entries().stream()
          .flatMap(entry -> new Server(entry, environment).plan(fault -> {}).stream())
          .toList();
    } catch (IagentException e) {
      return List.of();
    }
  }

  /**
   * The file's errors, and the settings in it that iagent ignores. It starts nothing.
   *
   * @throws IagentException if the file cannot be read
   */
  public List<Text> problems() {
    McpFile listed = McpFile.read(file);
    List<Text> problems = new ArrayList<>(listed.remarks());
    for (ServerEntry entry : listed.entries()) {
      var server = new Server(entry, environment);
      server.plan(fault -> {});
      server.problems().forEach(each -> problems.add(Text.of("{0}: {1}", entry.name(), each)));
    }
    return problems;
  }

  /** Starts what is not running and is {@code allowed}. What goes wrong is a notice. */
  public void start(Predicate<ServerLaunch> allowed, RunContext context) {
    try (var unused = context.cancellation().lock(changing)) {
      reloadOrReport(context);
      start(allowed, context::notice, context.cancellation());
    }
  }

  /**
   * Starts what is not running and is {@code allowed}, and says how each server stands.
   *
   * @param restart whether to stop them all first, and to try those that failed again
   * @throws IagentException if the file cannot be read
   */
  public List<ServerStatus> survey(
      boolean restart, Predicate<ServerLaunch> allowed, Set<String> taken, RunContext context) {
    Cancellation cancellation = context.cancellation();
    try (var unused = cancellation.lock(changing)) {
      if (restart) {
        replace(List.of());
        loaded = McpFile.NONE;
      }
      reload(remark -> {});
      loaded.remarks().forEach(context::notice);
      servers.forEach(server -> server.ping(cancellation));
      servers.forEach(server -> server.crash().ifPresent(context::notice));
      start(allowed, notice -> {}, cancellation);
      var names = new ToolNames(taken, owners);
      return servers.stream().map(server -> server.status(names)).toList();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    replace(List.of());
  }

  private void reloadOrReport(RunContext context) {
    try {
      reload(context::notice);
    } catch (IagentException e) {
      if (!e.problem().equals(reported)) {
        reported = e.problem();
        context.notice(e.text());
      }
    }
  }

  /** A file with a fault leaves the servers as they were. */
  private void reload(Consumer<Text> notices) {
    McpFile listed = McpFile.read(file);
    if (!listed.equals(loaded)) {
      replace(listed.entries().stream().map(this::serverFor).toList());
      loaded = listed;
      owners.values().retainAll(servers.stream().map(Server::name).toList());
      listed.remarks().forEach(notices);
    }
    reported = Text.NONE;
  }

  private Server serverFor(ServerEntry entry) {
    return servers.stream()
        .filter(server -> server.runsAs(entry))
        .findFirst()
        .orElseGet(() -> new Server(entry, environment));
  }

  private synchronized void replace(List<Server> wanted) {
    List<Server> before = servers;
    servers = closed ? List.of() : wanted;
    before.stream().filter(server -> !servers.contains(server)).forEach(Server::close);
  }

  private void start(
      Predicate<ServerLaunch> allowed, Consumer<Text> notices, Cancellation cancellation) {
    List<Server> starting =
        servers.stream()
            .filter(
                server -> server.needsStart() && server.plan(notices).filter(allowed).isPresent())
            .toList();
    Parallel.map(starting, MAX_AT_ONCE, server -> server.start(cancellation))
        .forEach(told -> told.forEach(notices));
  }
}
