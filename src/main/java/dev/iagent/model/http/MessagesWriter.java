package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.model.api.MessagesBlocks;
import dev.iagent.model.api.Parts;
import dev.iagent.util.Json;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Writes a Messages request. */
final class MessagesWriter implements RequestWriter {
  private static final int DEFAULT_LIMIT = 16_384;
  private static final int SMALLEST_BUDGET = 1_024;

  private final Route route;
  private final ArrayNode messages;
  private final Fingerprint fingerprint = new Fingerprint();

  MessagesWriter(Route route, ArrayNode messages) {
    this.route = route;
    this.messages = messages;
  }

  @Override
  public ObjectNode begin(Request request) {
    int limit = Objects.requireNonNullElse(route.options().maxTokens(), DEFAULT_LIMIT);
    ObjectNode body = route.newBody("max_tokens").put("max_tokens", limit);
    setThinking(body, limit);
    ReplyFormat.forMessages(request)
        .ifPresent(format -> body.withObjectProperty("output_config").set("format", format));
    if (route.has(Quirk.CACHES_ON_REQUEST)) {
      body.putObject("cache_control").put("type", "ephemeral");
    }
    if (!request.system().isBlank()) {
      body.put("system", request.system());
    }
    request.tools().forEach(tool -> addTool(body, tool));
    if (request.tools().isEmpty()) {
      declarePastTools(body, request.messages());
    }
    request.options().forEach((name, value) -> setOption(body, name, value));
    fingerprint.add(body.path("system"));
    fingerprint.add(body.path("tools"));
    return body;
  }

  @Override
  public ReplyDraft.Reader reader(ReplyDraft draft) {
    return new MessagesReader(draft, fingerprint);
  }

  /** Code names its options as Chat Completions does. */
  private static void setOption(ObjectNode body, String name, JsonNode value) {
    switch (name) {

      // A blank one is refused here. The reply is cut at it all the same.
      case "stop" ->
          value
              .valueStream()
              .filter(text -> !text.asText().isBlank())
              .forEach(text -> body.withArrayProperty("stop_sequences").add(text));
      case "tool_choice" -> body.withObjectProperty(name).setAll(MessagesBlocks.writeChoice(value));
      case "parallel_tool_calls" ->
          body.withObjectProperty("tool_choice")
              .put("disable_parallel_tool_use", true)
              .putIfAbsent("type", TextNode.valueOf("auto"));
      default -> body.set(name, value);
    }
  }

  private void setThinking(ObjectNode body, int limit) {
    if (route.thinking().isEmpty()) {
      return;
    }
    ObjectNode thinking = body.putObject("thinking");
    if (route.has(Quirk.THINKS_BETWEEN_TOOLS) && "off".equals(route.options().thinking())) {
      thinking.put("type", "between_tools");
      return;
    }
    if (route.thinking().equals("off")) {
      thinking.put("type", "disabled");
      return;
    }
    body.remove("temperature");
    if (route.has(Quirk.THINKS_ON_A_BUDGET)) {
      int quarters = Map.of("low", 1, "high", 3).getOrDefault(route.thinking(), 2);
      int budget = Math.max(SMALLEST_BUDGET, limit / 4 * quarters);
      thinking.put("type", "enabled").put("budget_tokens", budget);
    } else {
      thinking.put("type", "adaptive").put("display", "summarized");
      route.effort().ifPresent(effort -> body.putObject("output_config").put("effort", effort));
    }
  }

  // Some servers refuse past calls in a request that has no tools.
  private static void declarePastTools(ObjectNode body, List<Message> messages) {
    messages.stream()
        .flatMap(
            each -> each instanceof Message.Assistant said ? said.calls().stream() : Stream.empty())
        .map(Dialogue::sentName)
        .distinct()
        .forEach(name -> addTool(body, ToolSpec.named(name, "No longer available.").build()));
    if (body.has("tools")) {
      body.putObject("tool_choice").put("type", "none");
    }
  }

  private static void addTool(ObjectNode body, ToolSpec tool) {
    RequestWriter.declare(tool, "input_schema", body.withArrayProperty("tools").addObject());
  }

  @Override
  public void addInput(List<Message.Result> results, List<Part> parts) {
    ArrayNode content = Json.array();
    for (Message.Result done : results) {
      ToolResult result = done.result();
      ObjectNode block = content.addObject().put("type", "tool_result");
      block.put("tool_use_id", done.call().id()).put("content", result.text());
      if (!result.images().isEmpty()) {
        block.set("content", MessagesBlocks.write(Parts.of(result.text(), result.images())));
      }
      if (!result.ok()) {
        block.put("is_error", true);
      }
    }
    add("user", content.addAll(MessagesBlocks.write(parts)));
  }

  @Override
  public void addOutput(String text, List<ToolCall> calls, JsonNode raw) {
    ArrayNode content = Json.array();
    Iterator<ObjectNode> uses = calls.stream().map(MessagesBlocks::write).iterator();
    if (fingerprint.isIn(raw) || (route.has(Quirk.WANTS_REASONING) && !raw.isMissingNode())) {
      RequestWriter.resend(raw.path("content"), "tool_use", uses, content);
    } else if (!text.isBlank()) {
      content.addAll(MessagesBlocks.write(List.of(new Part.Text(text))));
    }
    uses.forEachRemaining(content::add);
    add("assistant", content);
  }

  private void add(String role, ArrayNode content) {
    messages.addObject().put("role", role).set("content", content);
    fingerprint.add(content);
  }
}
