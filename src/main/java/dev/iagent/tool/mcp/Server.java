package dev.iagent.tool.mcp;

import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The life of one server: not yet started, disabled, running or failed. */
final class Server implements AutoCloseable {
  private static final int MAX_FAILURE_LENGTH = 4_000;
  private static final int MAX_INSTRUCTIONS_LENGTH = 2_000;

  private final ServerEntry entry;
  private final ServerEnvironment environment;
  private volatile @Nullable ServerClient connection;
  private volatile @Nullable String failure;
  private volatile @Nullable Target target;
  private volatile List<String> remarks = List.of();
  private volatile boolean disabled;
  private volatile boolean closed;

  Server(ServerEntry entry, ServerEnvironment environment) {
    this.entry = entry;
    this.environment = environment;
  }

  String name() {
    return entry.name();
  }

  /** Whether it can stay as it is when the file changes to this. */
  boolean runsAs(ServerEntry wanted) {
    return entry.equals(wanted) && running().isPresent();
  }

  /** What it would start. Empty if it is disabled or has a fault, which is then its state. */
  Optional<ServerPlan> plan(Consumer<String> notices) {
    try {
      disabled = entry.disabled();
      // Even a disabled server's keys are in a file that an agent can read.
      hideKeys(entry);
      return disabled ? Optional.empty() : Optional.of(ServerPlan.of(entry, environment));
    } catch (IagentException e) {
      if (!disabled) {
        notices.accept(fail(e));
      }
      return Optional.empty();
    }
  }

  String failure() {
    return Objects.requireNonNullElse(failure, "");
  }

  boolean needsStart() {
    return !closed && !disabled && failure == null && running().isEmpty();
  }

  /** Starts it, or starts it again after a crash, and gives what the user should be told. */
  List<String> start(ServerPlan plan, Cancellation cancellation) {
    var notices = new ArrayList<String>(crash().stream().toList());
    if (target == null) {
      plan.remarks().forEach(remark -> notices.add("The MCP server " + name() + ": " + remark));
    }
    Optional.ofNullable(connection).ifPresent(ServerClient::close);
    connection = null;
    target = plan.target();
    remarks = plan.remarks();
    try {
      connect(plan, cancellation);
    } catch (IagentException e) {
      notices.add(fail(e));
    }
    return notices;
  }

  /** A sentence on how it has died, if it has. */
  Optional<String> crash() {
    return Optional.ofNullable(connection)
        .flatMap(ServerClient::ending)
        .map(why -> "The MCP server " + name() + " had stopped, and is started again. " + why);
  }

  void ping(Cancellation cancellation) {
    if (target instanceof Target.Service) {
      running().ifPresent(open -> open.ping(cancellation));
    }
  }

  /** Why its {@code tools} would reach the real workspace from a copy of it, if they would. */
  Optional<IagentException> whyShared(Path workspace, List<String> tools) {
    String problem =
        "The runs cannot be kept apart: " + Texts.someOf(tools, 5) + " can change things, through ";
    String leaveOut = ", or compare agents whose --tools leave it out.";
    if (target instanceof Target.Program program) {
      return Relocation.folderAbove(workspace, program, environment.userHome())
          .map(
              above ->
                  new IagentException(
                      "%sthe MCP server %s. It is given %s, which holds the real workspace."
                          .formatted(problem, name(), FileNames.text(above)),
                      "Give that server only the workspace" + leaveOut));
    }
    if (target instanceof Target.Service service
        && service.url().getHost().matches("(?i)localhost|127\\..*|\\[::1]|0\\.0\\.0\\.0")) {
      return Optional.of(
          new IagentException(
              problem + "an MCP server that is already running on this computer.",
              "Give that server a \"command\" in place of its \"url\"" + leaveOut));
    }
    return Optional.empty();
  }

  /** Its tools, if it is running. */
  List<Tool> tools(ToolNames names) {
    return running().stream()
        .flatMap(open -> open.offers().stream().map(offer -> tool(offer, names, open)))
        .toList();
  }

  /** What it has to tell a model about its tools. */
  Optional<String> instructions() {
    return running()
        .map(ServerClient::instructions)
        .filter(text -> !text.isEmpty())
        .map(text -> Texts.cutEnd(text, MAX_INSTRUCTIONS_LENGTH))
        .map(text -> "The MCP server " + name() + " says of its tools:\n" + text);
  }

  ServerStatus status(ToolNames names) {
    List<String> problems = Stream.concat(Stream.ofNullable(failure), remarks.stream()).toList();
    String idle = disabled ? "disabled" : failure == null ? "stopped" : "failed";
    List<String> tools = tools(names).stream().map(tool -> tool.spec().name()).toList();
    return new ServerStatus(
        name(), running().isPresent() ? "running" : idle, tools, String.join("\n", problems));
  }

  @Override
  public void close() {
    closed = true;
    Optional.ofNullable(connection).ifPresent(ServerClient::close);
  }

  private String fail(IagentException cause) {
    failure = Texts.cutMiddle(environment.secrets().mask(cause.getMessage()), MAX_FAILURE_LENGTH);
    return "The MCP server " + name() + " did not start. " + failure;
  }

  private void connect(ServerPlan plan, Cancellation cancellation) {
    var opening = new ServerClient(entry, plan.target(), environment);
    try {
      opening.open(cancellation);
    } catch (RuntimeException e) {
      opening.close();
      throw e;
    }
    connection = opening;
    if (closed) {
      opening.close();
    }
  }

  private Optional<ServerClient> running() {
    return Optional.ofNullable(connection).filter(open -> open.ending().isEmpty());
  }

  private Tool tool(ToolSpec offer, ToolNames names, ServerClient open) {
    boolean approved = offer.risk() != ToolSpec.Risk.READ_ONLY && entry.approves(offer.name());
    ToolSpec.Risk risk = approved ? ToolSpec.Risk.APPROVED : offer.risk();
    String name = names.claim(name(), offer.name());
    return Tool.of(
        ToolSpec.of(name, offer.description(), offer.schema(), risk),
        (arguments, context) -> {
          try {
            return Results.read(open.call(offer.name(), arguments, context.cancellation()));
          } catch (IagentException e) {
            return ToolResult.failed(
                "failed", "The call to the MCP server " + name() + " failed. " + e.getMessage());
          }
        });
  }

  /** Learns the keys in an entry as it is written, where a value may only stand for one. */
  private void hideKeys(ServerEntry entry) {
    for (var values : List.of(entry.env(), entry.headers(), Map.of("url", entry.url()))) {
      var literal = new HashMap<>(values);
      literal.values().removeIf(Placeholders::areIn);
      environment.hideKeys(literal);
    }
  }
}
