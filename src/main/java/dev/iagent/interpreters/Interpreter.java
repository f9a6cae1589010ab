package dev.iagent.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.Cancellation;
import dev.iagent.core.Json;
import dev.iagent.core.Secrets;
import dev.iagent.core.Tool;
import dev.iagent.core.ToolResult;
import dev.iagent.workspace.process.Capture;
import dev.iagent.workspace.process.Commands;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs code in a process that lasts between calls: started at first need, and again if it ends.
 * Calls from several threads take turns.
 *
 * <p>All that the code prints comes on the process's standard error. Its input and output carry
 * JSON objects, one a line, told apart by "type":
 *
 * <pre>
 * to it    run        code, by_user, variables     only the user's code may define tools
 *          call       name, arguments, variables   the variables are set first
 *          interrupt                               stop the run, and keep the state
 * from it  text       text, continues              starts a line, unless it continues a text
 *          image      media_type, base64
 *          tool       name, description, schema, read_only, function
 *          done       error                        a word for what went wrong, or null
 * </pre>
 */
final class Interpreter {
  private static final Duration QUEUE_PAUSE = Duration.ofMillis(5);

  private final Language language;
  private final Commands commands;
  private final Supplier<Map<String, JsonNode>> variables;
  private final Definitions definitions;
  private final Duration modelTimeout;
  private final Lock turn = new ReentrantLock();
  private final Map<String, JsonNode> sent = new HashMap<>();
  private @Nullable ChildLink connection;

  Interpreter(
      Language language,
      Commands commands,
      Supplier<Map<String, JsonNode>> variables,
      Supplier<Set<String>> takenNames,
      Duration modelTimeout) {
    this.language = language;
    this.commands = commands;
    this.variables = variables;
    this.definitions = new Definitions(takenNames);
    this.modelTimeout = modelTimeout;
  }

  ToolResult run(String code, CallContext context) throws IOException {
    ObjectNode request = Json.object().put("type", "run").put("code", code);
    awaitTurn(context.cancellation());
    try {
      return exchange(request.put("by_user", context.byUser()), code, context);
    } finally {
      turn.unlock();
    }
  }

  /** The functions that the user's code has marked as tools. */
  List<Tool> tools() {
    return definitions.all().stream()
        .map(tool -> Tool.of(tool.spec(), (arguments, context) -> call(tool, arguments, context)))
        .toList();
  }

  private ToolResult call(Definition tool, JsonNode arguments, CallContext context)
      throws IOException {
    String name = tool.spec().name();
    ObjectNode request = Json.object().put("type", "call").put("name", name);
    awaitTurn(context.cancellation());
    try {
      if (!tool.home().isUsable()) {
        return ToolResult.failed(
            "lost",
            "The tool %s was lost when %s had to start again. Run the cell that defines %s again."
                .formatted(name, language.name(), tool.function()));
      }
      return exchange(request.set("arguments", arguments), name + " " + arguments, context);
    } finally {
      turn.unlock();
    }
  }

  private void awaitTurn(Cancellation cancellation) {
    cancellation.throwIfCancelled();
    while (!turn.tryLock()) {
      cancellation.sleep(QUEUE_PAUSE);
    }
  }

  private ToolResult exchange(ObjectNode request, String source, CallContext context)
      throws IOException {
    Capture output = commands.capture(source, context.output());
    var execution = new Execution(output, language.name());
    try (output) {
      ChildLink current = connect(execution);
      current.send(request.set("variables", unsentVariables()));
      try {
        execution.follow(current, context.byUser() ? null : modelTimeout, context.cancellation());
      } finally {
        if (!execution.isAnswered()) {
          disconnect(current, execution);
        }
      }
      // Checked here too, as the model's code could write to the protocol itself.
      if (execution.isAnswered() && request.path("by_user").asBoolean()) {
        definitions.adopt(execution, current);
      }
    }
    return execution.result();
  }

  private ChildLink connect(Execution execution) {
    if (connection != null && !connection.isUsable()) {
      String cause =
          connection.child().isAlive() ? "the sandbox's settings changed" : "it had ended";
      execution.remark(
          language.name() + " was started again, as " + cause + "; its variables are lost");
      disconnect(connection, execution);
    }
    if (connection == null) {
      connection = language.start();
    }
    return connection;
  }

  private void disconnect(ChildLink ended, Execution execution) {
    connection = null;
    sent.clear();
    ended.child().end();
    definitions.reportLost(execution, ended);
  }

  /** Only what is new, so that code can give a name a value of its own. */
  private ObjectNode unsentVariables() {
    ObjectNode unsent = Json.object();
    variables
        .get()
        .forEach(
            (name, value) -> {
              if (!value.equals(sent.put(name, value.deepCopy()))) {
                boolean secret = commands.secrets().foundIn(value.toString());
                unsent.set(name, secret ? TextNode.valueOf(Secrets.MASK) : value);
              }
            });
    return unsent;
  }
}
