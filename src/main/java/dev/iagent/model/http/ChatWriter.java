package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a Chat Completions request. */
final class ChatWriter implements RequestWriter {
  // Gemini's documented stand-in for the signature of a call that it did not make.
  private static final String NO_SIGNATURE = "skip_thought_signature_validator";

  private final Route route;
  private final ArrayNode messages;
  private final Fingerprint fingerprint = new Fingerprint();
  private int fingerprinted;

  ChatWriter(Route route, ArrayNode messages) {
    this.route = route;
    this.messages = messages;
  }

  @Override
  public ObjectNode begin(Request request) {
    ObjectNode body = route.newBody(route.vendor().limitField());
    body.putObject("stream_options").put("include_usage", true);
    route.effort().ifPresent(effort -> body.put("reasoning_effort", effort));
    if (route.has(Quirk.PASSES_ON_CACHING) && route.has(Quirk.CACHES_ON_REQUEST)) {
      body.putObject("cache_control").put("type", "ephemeral");
    }
    if (thinkingSwitch() instanceof ObjectNode fields) {
      body.setAll(fields);
    }
    if (route.vendor().constantFields() instanceof ObjectNode fields) {
      body.setAll(fields);
    }
    if (request.replySchema() != null) {
      ObjectNode format = body.putObject("response_format").put("type", "json_schema");
      format.putObject("json_schema").put("name", "reply").set("schema", request.replySchema());
    }
    for (ToolSpec tool : request.tools()) {
      ObjectNode declared = body.withArrayProperty("tools").addObject().put("type", "function");
      RequestWriter.declare(tool, "parameters", declared.putObject("function"));
    }
    body.setAll(request.options());
    fingerprint.add(body.path("tools"));
    if (!request.system().isBlank()) {
      add("system").put("content", request.system());
    }
    return body;
  }

  @Override
  public ReplyDraft.Reader reader(ReplyDraft draft) {
    updateFingerprint();
    return new ChatReader(draft, fingerprint);
  }

  /** A relay passes fields on to a model's maker, who knows nothing of chat templates. */
  private JsonNode thinkingSwitch() {
    boolean level = route.effort().isPresent();
    boolean relayed =
        route.vendor().equals(Vendor.ANY_SERVER)
            && (level || route.has(Quirk.REASONING_FIXES_TEMPERATURE));
    Vendor reader = relayed ? Vendor.makerOf(route.model()).orElse(route.vendor()) : route.vendor();
    return reader.thinkingSwitch(level ? "level" : route.thinking());
  }

  private void updateFingerprint() {
    while (fingerprinted < messages.size()) {
      fingerprint.add(messages.get(fingerprinted++));
    }
  }

  @Override
  public void addInput(Dialogue.Input input) {
    var parts = new ArrayList<Part>();
    for (Dialogue.CallResult outcome : input.results()) {
      add("tool").put("tool_call_id", outcome.callId()).put("content", outcome.markedText());
      // A result can hold only text, so its images follow in a user message.
      if (!outcome.result().images().isEmpty()) {
        parts.add(new Part.Text("From the result of call " + outcome.callId() + ":"));
        parts.addAll(outcome.result().images());
      }
    }
    parts.addAll(input.parts());
    if (parts.isEmpty()) {
      return;
    }
    if (!input.results().isEmpty() && route.has(Quirk.STRICT_TURNS)) {
      add("assistant").put("content", "…");
    }
    addUser(parts);
  }

  // Not every server takes a list of parts, so one is sent only for an image.
  private void addUser(List<Part> parts) {
    if (parts.stream().allMatch(Part.Text.class::isInstance)) {
      Stream<String> texts = parts.stream().map(part -> ((Part.Text) part).text());
      add("user").put("content", texts.collect(Collectors.joining("\n\n")));
      return;
    }
    ArrayNode content = add("user").putArray("content");
    for (Part part : parts) {
      if (part instanceof Part.Text text) {
        content.addObject().put("type", "text").put("text", text.text());
      } else if (part instanceof Part.Image image) {
        ObjectNode block = content.addObject().put("type", "image_url");
        block.putObject("image_url").put("url", Dialogue.dataUrl(image));
      }
    }
  }

  @Override
  public void addOutput(Dialogue.Output output) {
    updateFingerprint();
    boolean stale = route.has(Quirk.BINDS_THINKING) && !fingerprint.isIn(output.raw());
    ObjectNode message = add("assistant");
    message.put("content", output.text().isBlank() ? null : output.text());
    if (!stale && output.raw() instanceof ObjectNode raw) {
      message.setAll(raw);
      message.remove(List.of("tool_calls", Fingerprint.FIELD));
    }
    if (route.has(Quirk.WANTS_REASONING) && message.path("reasoning_content").asText().isEmpty()) {
      message.put("reasoning_content", " "); // Some of DeepSeek's models refuse an empty one.
    }
    for (int i = 0; i < output.calls().size(); i++) {
      Dialogue.Call call = output.calls().get(i);
      ObjectNode sent = message.withArrayProperty("tool_calls").addObject();
      sent.put("id", call.id()).put("type", "function");
      sent.putObject("function").put("name", call.name()).put("arguments", call.arguments());
      if (output.raw().path("tool_calls").path(i) instanceof ObjectNode extras) {
        sent.setAll(extras);
      }
      if (i == 0 && route.has(Quirk.WANTS_SIGNATURES) && !sent.has("extra_content")) {
        sent.withObject("/extra_content/google").put("thought_signature", NO_SIGNATURE);
      }
    }
  }

  private ObjectNode add(String role) {
    return messages.addObject().put("role", role);
  }
}
