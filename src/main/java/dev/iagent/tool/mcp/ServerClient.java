package dev.iagent.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Stopwatch;
import dev.iagent.util.Text;
import dev.iagent.util.Version;
import dev.iagent.workspace.process.Tail;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Speaks MCP with one server, with waits that have a limit and can be interrupted. */
final class ServerClient implements AutoCloseable {
  // The newest first.
  private static final List<String> VERSIONS =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");
  private static final Pattern OTHER_VERSION =
      Pattern.compile("(?i)method not found|protocol.?version");

  private final Duration connectTimeout;
  private final Duration executeTimeout;
  private final Predicate<String> offered;
  private final Tail log;
  private final Connection connection;
  // So that an older list of tools cannot replace a newer one.
  private final Lock listing = new ReentrantLock();
  private volatile List<ToolSpec> offers = List.of();
  private volatile String instructions = "";
  private volatile boolean greeted;

  /** A time limit that several requests share, and the name of the setting that gives it. */
  private record Wait(Duration limit, String setting, Cancellation cancellation, Stopwatch since) {}

  /** Starts the server's process, if it has one. */
  ServerClient(ServerEntry entry, Target target, ServerEnvironment environment) {
    connectTimeout = entry.connectTimeout();
    executeTimeout = entry.executeTimeout();
    log = new Tail(environment.secrets());
    offered = entry.offered();
    connection =
        target instanceof Target.Service service
            ? new HttpConnection(service, environment.network(), this::refresh)
            : new StdioConnection(environment.launch((Target.Program) target), log, this::refresh);
  }

  /** Shakes hands, and learns the server's tools. */
  void open(Cancellation cancellation) {
    Wait wait = connecting(cancellation);
    JsonNode server = shakeHands(wait);
    instructions = server.path("instructions").asText("").strip();
    await(connection.tell("notifications/initialized", Json.object()), wait);
    greeted = true;
    if (server.path("capabilities").hasNonNull("tools")) {
      list(wait);
    }
  }

  /** Finds out whether a server on the network is still there, which {@link #ending} then says. */
  void ping(Cancellation cancellation) {
    try {
      if (connection instanceof HttpConnection) {
        ask("ping", Json.object(), connecting(cancellation));
      }
    } catch (IagentException e) {
      cancellation.throwIfCancelled();
    }
  }

  String instructions() {
    return instructions;
  }

  List<ToolSpec> offers() {
    return offers;
  }

  /** The result, in the form that the protocol gives it. */
  JsonNode call(String tool, JsonNode arguments, Cancellation cancellation) {
    cancellation.throwIfCancelled();
    var wait = new Wait(executeTimeout, "execute_timeout", cancellation, new Stopwatch());
    return ask("tools/call", Json.object().put("name", tool).set("arguments", arguments), wait);
  }

  /** Why it no longer works; empty while it does. */
  Optional<Text> ending() {
    return connection.ending().map(sentence -> Text.of("{0}{1}", sentence, log.lastWords()));
  }

  @Override
  public void close() {
    connection.end(Text.of("It was stopped."));
    connection.close();
  }

  private JsonNode shakeHands(Wait wait) {
    ObjectNode hello = Json.object().put("protocolVersion", VERSIONS.get(0));
    hello.putObject("capabilities");
    hello.putObject("clientInfo").put("name", "iagent").put("version", Version.NUMBER);
    try {
      JsonNode server = await(connection.request("initialize", hello), wait);
      String version = server.path("protocolVersion").asText();
      if (!VERSIONS.contains(version)) {
        throw new IagentException("Unsupported protocol version: {0}.", "", version);
      }
      connection.agreeOn(version);
      return server;
    } catch (IagentException e) {
      if (ending().isPresent() || !OTHER_VERSION.matcher(e.problem().english()).find()) {
        throw e;
      }
      throw new IagentException(
          "It refused the handshake: {0}",
          "iagent speaks MCP up to {1}. Use a version of the server that speaks that too.",
          e.problem(),
          VERSIONS.get(0));
    }
  }

  private void list(Wait wait) {
    try (var unused = wait.cancellation().lock(listing)) {
      List<ToolSpec> tools = new ArrayList<>();
      String cursor = "";
      do {
        JsonNode place = cursor.isEmpty() ? Json.object() : Json.object().put("cursor", cursor);
        JsonNode page = await(connection.request("tools/list", place), wait);
        page.path("tools").forEach(tool -> tools.add(offer(tool)));
        cursor = page.path("nextCursor").asText("");
      } while (!cursor.isEmpty());
      offers = tools.stream().filter(tool -> offered.test(tool.name())).toList();
    }
  }

  private void refresh() {
    try {
      // A server may announce its tools before the handshake, which lists them anyway.
      if (greeted) {
        list(connecting(new Cancellation()));
      }
    } catch (IagentException e) {
      // The last list stands, and the next call shows what is wrong.
    }
  }

  private Wait connecting(Cancellation cancellation) {
    return new Wait(connectTimeout, "connect_timeout", cancellation, new Stopwatch());
  }

  private JsonNode ask(String method, JsonNode params, Wait wait) {
    try {
      return await(connection.request(method, params), wait);
    } catch (HttpConnection.SessionExpired e) {
      open(wait.cancellation());
      return await(connection.request(method, params), wait);
    }
  }

  private JsonNode await(CompletableFuture<JsonNode> result, Wait wait) {
    long left = wait.limit().minus(wait.since().elapsed()).toNanos();
    try (var unused = wait.cancellation().onCancel(() -> result.cancel(false))) {
      return result.copy().orTimeout(left, TimeUnit.NANOSECONDS).join();
    } catch (CompletionException e) {
      result.cancel(false);
      wait.cancellation().throwIfCancelled();
      if (ending().isPresent()) {
        throw Connection.fault(ending().get());
      }
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      var seconds = BigDecimal.valueOf(wait.limit().toMillis(), 3).stripTrailingZeros();
      throw new IagentException(
          "It did not answer within {0} s.",
          "If it needs longer, raise its \"{1}\".{2}",
          seconds.toPlainString(),
          wait.setting(),
          log.lastWords());
    }
  }

  /**
   * A tool's description, under the server's own name for it. {@link ToolNames} may change that.
   */
  private static ToolSpec offer(JsonNode tool) {
    String name = tool.path("name").asText();
    String description = tool.path("description").asText();
    return ToolSpec.of(
        name,
        description.isBlank() ? tool.path("title").asText(name) : description,
        Schemas.portable(tool.path("inputSchema")),
        risk(tool.path("annotations")));
  }

  // By the protocol, a tool is destructive unless it says otherwise. That is not applied to a tool
  // with no hints at all, or the user would be asked about every call to most servers.
  private static ToolSpec.Risk risk(JsonNode hints) {
    if (hints.path("readOnlyHint").asBoolean()) {
      return ToolSpec.Risk.READ_ONLY;
    }
    if (hints.path("destructiveHint").asBoolean()) {
      return ToolSpec.Risk.DESTRUCTIVE;
    }
    boolean hasHints = hints.propertyStream().anyMatch(hint -> hint.getKey().endsWith("Hint"));
    return hasHints && !hints.hasNonNull("destructiveHint")
        ? ToolSpec.Risk.MAYBE_DESTRUCTIVE
        : ToolSpec.Risk.UNKNOWN;
  }
}
