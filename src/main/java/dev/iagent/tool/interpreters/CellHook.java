package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.Hook;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function that a cell has marked as a hook. */
public record CellHook(Definitions.Definition definition, Interpreter interpreter, Secrets secrets)
    implements Hook {
  /** Those that run before a call, or else those that run after it. */
  public static List<Hook> all(
      boolean before, Definitions definitions, List<Interpreter> interpreters, Secrets secrets) {
    return definitions.of(before ? Definitions.Role.BEFORE : Definitions.Role.AFTER).stream()
        .<Hook>flatMap(
            each ->
                interpreters.stream()
                    .filter(interpreter -> interpreter.name().equals(each.language()))
                    .map(interpreter -> new CellHook(each, interpreter, secrets)))
        .toList();
  }

  @Override
  public String name() {
    return definition.function();
  }

  @Override
  public Hook.Verdict run(JsonNode arguments, @Nullable ToolResult result, CallContext context) {
    if (!definition.home().isUsable()) {
      throw new IagentException(
          "It was lost when {0} had to start again.",
          "The user can run its cell again, or %tool --remove {1}.", interpreter.name(), name());
    }
    JsonNode masked = Json.mapText(arguments, secrets::mask);
    ObjectNode request = Interpreter.request("hook").put("name", name());
    request
        .putObject("call")
        .put("id", context.call().id())
        .put("name", context.call().name())
        .set("arguments", masked);
    if (result != null) {
      request.putObject("result").put("ok", result.ok()).put("text", secrets.mask(result.text()));
    }
    Execution execution = interpreter.run(request, context);
    execution.failure().ifPresent(failure -> showTraceback(failure, context));
    JsonNode verdict = execution.valueOrThrow(Execution.Failure::line);
    JsonNode left = verdict.path("arguments");
    boolean unchanged = left.toString().equals(masked.toString());
    return new Hook.Verdict(verdict.path("text").textValue(), unchanged ? arguments : left);
  }

  /** Only to the user: it quotes the hook's source, which may name what it hides from the model. */
  private static void showTraceback(Execution.Failure failure, CallContext context) {
    if (!failure.traceback().isEmpty()) {
      String lines = String.join("\n", failure.traceback()) + "\n";
      context
          .run()
          .emit(
              new Event.CodeOutput(
                  "stream", Json.object().put("name", "stderr").put("text", lines)));
    }
  }
}
