package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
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
    if (route.has(Quirk.CACHES_ON_REQUEST)) {
      body.putObject("cache_control").put("type", "ephemeral");
    }
    if (!request.system().isBlank()) {
      body.put("system", request.system());
    }
    request.tools().forEach(tool -> addTool(body, tool));
    if (request.tools().isEmpty()) {
      declarePastTools(body, new Dialogue(route).turnsOf(request.messages()));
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
      case "top_p", "top_k" -> body.set(name, value);
      // A blank one is refused here. The reply is cut at it all the same.
      case "stop" ->
          value
              .valueStream()
              .filter(text -> !text.asText().isBlank())
              .forEach(text -> body.withArrayProperty("stop_sequences").add(text));
      case "tool_choice" -> {
        ObjectNode choice = body.withObjectProperty("tool_choice");
        if (value.isObject()) {
          choice.put("type", "tool").set("name", value.at("/function/name"));
        } else {
          choice.put("type", value.asText().replace("required", "any"));
        }
      }
      case "parallel_tool_calls" ->
          body.withObjectProperty("tool_choice")
              .put("disable_parallel_tool_use", true)
              .putIfAbsent("type", TextNode.valueOf("auto"));
      default -> throw Protocol.MESSAGES.hasNo(name);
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
  private static void declarePastTools(ObjectNode body, List<Dialogue.Entry> turns) {
    turns.stream()
        .flatMap(
            turn -> turn instanceof Dialogue.Output out ? out.calls().stream() : Stream.empty())
        .map(Dialogue.Call::name)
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
  public void addInput(Dialogue.Input input) {
    ArrayNode content = Json.array();
    for (Dialogue.CallResult outcome : input.results()) {
      ObjectNode result = content.addObject().put("type", "tool_result");
      result.put("tool_use_id", outcome.callId()).put("content", outcome.text());
      if (!outcome.result().images().isEmpty()) {
        ArrayNode parts = result.putArray("content").add(block(new Part.Text(outcome.text())));
        outcome.result().images().forEach(image -> parts.add(block(image)));
      }
      if (!outcome.result().ok()) {
        result.put("is_error", true);
      }
    }
    input.parts().forEach(part -> content.add(block(part)));
    add("user", content);
  }

  @Override
  public void addOutput(Dialogue.Output output) {
    ArrayNode content = Json.array();
    Iterator<Dialogue.Call> calls = output.calls().iterator();
    boolean samePast = fingerprint.isIn(output.raw());
    if (samePast || (route.has(Quirk.WANTS_REASONING) && !output.raw().isMissingNode())) {
      for (JsonNode block : output.raw().path("content")) {
        if (!block.path("type").asText().equals("tool_use")) {
          content.add(block);
        } else if (calls.hasNext()) {
          content.add(toolUse(block.deepCopy(), calls.next()));
        }
      }
    } else if (!output.text().isBlank()) {
      content.add(block(new Part.Text(output.text())));
    }
    calls.forEachRemaining(call -> content.add(toolUse(Json.object(), call)));
    add("assistant", content);
  }

  private static ObjectNode toolUse(ObjectNode block, Dialogue.Call call) {
    block.put("type", "tool_use").put("id", call.id()).put("name", call.name());
    return block.set("input", call.input());
  }

  private static ObjectNode block(Part part) {
    ObjectNode block = Json.object();
    if (part instanceof Part.Text text) {
      block.put("type", "text").put("text", text.text());
    } else if (part instanceof Part.Image image) {
      ObjectNode source = block.put("type", "image").putObject("source").put("type", "base64");
      source.put("media_type", image.mediaType()).put("data", image.base64());
    }
    return block;
  }

  private void add(String role, ArrayNode content) {
    messages.addObject().put("role", role).set("content", content);
    fingerprint.add(content);
  }
}
