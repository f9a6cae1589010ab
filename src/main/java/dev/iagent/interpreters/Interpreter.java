package dev.iagent.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.core.CallContext;
import dev.iagent.core.Json;
import dev.iagent.core.Secrets;
import dev.iagent.core.ToolResult;
import dev.iagent.workspace.process.Capture;
import dev.iagent.workspace.process.Commands;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs code in a process that lasts between calls: started at first need, and again if it ends.
 *
 * <p>All that the code prints comes on the process's standard error. Its input and output carry
 * JSON objects, one a line, told apart by "type":
 *
 * <pre>
 * to it    run        code, variables     the variables are set first
 *          interrupt                      stop the run, and keep the state
 * from it  text       text, continues     output that starts a line, unless it continues a text
 *          image      media_type, base64
 *          done       error               a word for what went wrong, or null
 * </pre>
 */
final class Interpreter {
  private final Language language;
  private final Commands commands;
  private final Supplier<Map<String, JsonNode>> variables;
  private final Duration modelTimeout;
  private final Map<String, JsonNode> sent = new HashMap<>();
  private @Nullable Connection connection;

  Interpreter(
      Language language,
      Commands commands,
      Supplier<Map<String, JsonNode>> variables,
      Duration modelTimeout) {
    this.language = language;
    this.commands = commands;
    this.variables = variables;
    this.modelTimeout = modelTimeout;
  }

  synchronized ToolResult run(String code, CallContext context) throws IOException {
    context.cancellation().throwIfCancelled();
    Capture output = commands.capture(code, context.output());
    var execution = new Execution(output, language.name());
    try (output) {
      Connection current = connect(execution);
      ObjectNode request = Json.object().put("type", "run").put("code", code);
      current.send(request.set("variables", unsentVariables()));
      try {
        execution.follow(current, context.byUser() ? null : modelTimeout, context.cancellation());
      } finally {
        if (!execution.isAnswered()) {
          disconnect(current);
        }
      }
    }
    return execution.result();
  }

  private Connection connect(Execution execution) {
    if (connection != null && !(connection.child().isAlive() && connection.child().isCurrent())) {
      String cause =
          connection.child().isAlive() ? "the sandbox's settings changed" : "it had ended";
      disconnect(connection);
      execution.remark(
          language.name() + " was started again, as " + cause + "; its variables are lost");
    }
    if (connection == null) {
      connection = language.start();
    }
    return connection;
  }

  private void disconnect(Connection ended) {
    connection = null;
    sent.clear();
    ended.child().end();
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
