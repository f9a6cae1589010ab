package dev.iagent.tool.mcp;

import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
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
  private volatile @Nullable ServerLaunch launch;
  private volatile Text failure = Text.NONE;
  private volatile boolean disabled;
  private volatile boolean closed;

  Server(ServerEntry entry, ServerEnvironment environment) {
    this.entry = entry;
    this.environment = environment;
  }

  String name() {
    return entry.name();
  }

  /** Whether it is running with this very entry, and so needs no restart. */
  boolean runsAs(ServerEntry wanted) {
    return entry.equals(wanted) && running().isPresent();
  }

  /** What it would start. Empty if it is disabled or has a fault, which is then its state. */
  Optional<ServerLaunch> plan(Consumer<Text> notices) {
    launch = null;
    try {
      disabled = entry.disabled();
      // Even a disabled server's keys are in a file that an agent can read.
      hideKeys();
      launch = disabled ? null : LaunchPlanner.plan(entry, environment);
    } catch (IagentException e) {
      if (!disabled) {
        notices.accept(fail(e));
      }
    }
    return Optional.ofNullable(launch);
  }

  /** Why it failed, and which settings of its entry are ignored. */
  List<Text> problems() {
    return Stream.concat(
            Stream.of(failure),
            Stream.ofNullable(launch).flatMap(planned -> planned.remarks().stream()))
        .filter(problem -> !problem.isEmpty())
        .toList();
  }

  boolean needsStart() {
    return !closed && !disabled && failure.isEmpty() && running().isEmpty();
  }

  /** Starts what was last planned, and gives what the user should be told. */
  List<Text> start(Cancellation cancellation) {
    var notices = new ArrayList<Text>(crash().stream().toList());
    if (connection == null) {
      problems().forEach(remark -> notices.add(Text.of("The MCP server {0}: {1}", name(), remark)));
    } else {
      connection.close();
    }
    connection = null;
    try {
      connect(Objects.requireNonNull(launch).target(), cancellation);
    } catch (IagentException e) {
      notices.add(fail(e));
    }
    return notices;
  }

  /** A sentence on how it has died, if it has. */
  Optional<Text> crash() {
    return Optional.ofNullable(connection)
        .flatMap(ServerClient::ending)
        .map(
            why ->
                Text.of("The MCP server {0} had stopped, and is started again. {1}", name(), why));
  }

  void ping(Cancellation cancellation) {
    running().ifPresent(open -> open.ping(cancellation));
  }

  /** Throws if its {@code tools} would reach the real workspace from a copy of it. */
  void checkKeptApart(Path workspace, List<String> tools) {
    Target target = Objects.requireNonNull(launch).target();
    Text named = Text.someOf(tools, 5);
    if (target instanceof Target.Program program) {
      Optional<Path> above = Relocation.folderAbove(workspace, program, environment.userHome());
      if (above.isPresent()) {
        throw new IagentException(
            "The runs cannot be kept apart: {0} can change things, through the MCP server {1}. It is given {2}, which holds the real workspace.",
            "Give that server only the workspace, or compare agents whose --tools leave it out.",
            named,
            name(),
            FileNames.text(above.get()));
      }
    } else if (target instanceof Target.Service service && service.isLocal()) {
      throw new IagentException(
          "The runs cannot be kept apart: {0} can change things, through an MCP server that is already running on this computer.",
          "Give that server a \"command\" in place of its \"url\", or compare agents whose --tools leave it out.",
          named);
    }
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
    Text idle = Text.of(disabled ? "disabled" : failure.isEmpty() ? "stopped" : "failed");
    List<String> tools = tools(names).stream().map(tool -> tool.spec().name()).toList();
    return new ServerStatus(
        name(),
        running().isPresent() ? Text.of("running") : idle,
        tools,
        Text.join("\n", problems()));
  }

  @Override
  public void close() {
    closed = true;
    Optional.ofNullable(connection).ifPresent(ServerClient::close);
  }

  private Text fail(IagentException cause) {
    Secrets secrets = environment.secrets();
    failure =
        cause.text().mapWords(words -> Texts.cutMiddle(secrets.mask(words), MAX_FAILURE_LENGTH));
    return Text.of("The MCP server {0} did not start. {1}", name(), failure);
  }

  private void connect(Target target, Cancellation cancellation) {
    var opening = new ServerClient(entry, target, environment);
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
                Text.of("failed"),
                Text.of("The call to the MCP server {0} failed. {1}", name(), e.text()));
          }
        });
  }

  /**
   * Has the keys that are written out in the entry masked. A value with a variable is no key
   * itself.
   */
  private void hideKeys() {
    for (var values : List.of(entry.env(), entry.headers(), Map.of("url", entry.url()))) {
      var literal = new HashMap<>(values);
      literal.values().removeIf(Placeholders::areIn);
      environment.hideKeys(literal);
    }
  }
}
