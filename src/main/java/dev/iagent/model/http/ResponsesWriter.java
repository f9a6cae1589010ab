package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.model.api.Parts;
import dev.iagent.model.api.ResponsesItems;
import java.util.Iterator;
import java.util.List;

/** Writes a Responses request. Nothing is stored at the provider, so each holds the whole past. */
record ResponsesWriter(Route route, ArrayNode items) implements RequestWriter {
  private static final int SMALLEST_LIMIT = 16;

  @Override
  public ObjectNode begin(Request request) {
    ObjectNode body = route.newBody("max_output_tokens").put("store", false);
    body.putArray("include").add("reasoning.encrypted_content");
    if (body.path("max_output_tokens").asInt(SMALLEST_LIMIT) < SMALLEST_LIMIT) {
      body.put("max_output_tokens", SMALLEST_LIMIT);
    }
    ReplyFormat.forResponses(request)
        .ifPresent(format -> body.putObject("text").set("format", format));
    if (route.thinking().equals("off")) {
      body.putObject("reasoning").put("effort", "none");
    } else if (!route.thinking().isEmpty()) {
      String effort = route.effort().orElse("medium");
      body.putObject("reasoning").put("effort", effort).put("summary", "auto");
    }
    if (!request.system().isBlank()) {
      body.put("instructions", request.system());
    }
    for (ToolSpec tool : request.tools()) {
      ObjectNode declared = body.withArrayProperty("tools").addObject().put("type", "function");
      RequestWriter.declare(tool, "parameters", declared.put("strict", false));
    }
    request.options().forEach((name, value) -> setOption(body, name, value));
    return body;
  }

  /** Code names its options as Chat Completions does. */
  private static void setOption(ObjectNode body, String name, JsonNode value) {
    switch (name) {
      case "stop" -> {} // It has none, and the reply is cut afterwards.
      case "tool_choice" -> body.set(name, ResponsesItems.writeChoice(value));
      default -> body.set(name, value);
    }
  }

  @Override
  public ReplyDraft.Reader reader(ReplyDraft draft) {
    return new ResponsesReader(draft);
  }

  @Override
  public void addInput(List<Message.Result> results, List<Part> parts) {
    for (Message.Result done : results) {
      String text = RequestWriter.marked(done.result());
      ObjectNode item = items.addObject().put("type", "function_call_output");
      item.put("call_id", done.call().id()).put("output", text);
      if (!done.result().images().isEmpty()) {
        item.set("output", ResponsesItems.write(Parts.of(text, done.result().images())));
      }
    }
    if (!parts.isEmpty()) {
      items.addObject().put("role", "user").set("content", ResponsesItems.write(parts));
    }
  }

  @Override
  public void addOutput(String text, List<ToolCall> calls, JsonNode raw) {
    boolean isInRaw =
        raw.valueStream().anyMatch(item -> item.path("type").asText().equals("message"));
    if (!isInRaw && !text.isBlank()) {
      items.addObject().put("role", "assistant").put("content", text);
    }
    Iterator<ObjectNode> written = calls.stream().map(ResponsesItems::write).iterator();
    RequestWriter.resend(raw, "function_call", written, items);
    written.forEachRemaining(items::add);
  }
}
