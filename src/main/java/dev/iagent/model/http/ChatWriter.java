package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import dev.iagent.model.api.ChatMessages;
import dev.iagent.model.api.Parts;
import java.util.ArrayList;
import java.util.List;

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
    ObjectNode body =
        route.newBody(route.vendor().entry().path("limit_field").asText("max_tokens"));
    body.putObject("stream_options").put("include_usage", true);
    route.effort().ifPresent(effort -> body.put("reasoning_effort", effort));
    if (route.has(Quirk.PASSES_ON_CACHING) && route.has(Quirk.CACHES_ON_REQUEST)) {
      body.putObject("cache_control").put("type", "ephemeral");
    }
    if (thinkingSwitch() instanceof ObjectNode fields) {
      body.setAll(fields);
    }
    if (route.vendor().entry().path("fields") instanceof ObjectNode fields) {
      body.setAll(fields);
    }
    ReplyFormat.forChat(request, route).ifPresent(format -> body.set("response_format", format));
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

  /** The fields that turn thinking "on" or "off", or go with a "level". */
  private JsonNode thinkingSwitch() {
    boolean level = route.effort().isPresent();
    // A relay passes fields on to a model's maker, who knows nothing of chat templates.
    boolean relayed =
        route.vendor().equals(Preset.ANY_SERVER)
            && (level || route.has(Quirk.REASONING_FIXES_TEMPERATURE));
    Preset reader = relayed ? Preset.makerOf(route.model()).orElse(route.vendor()) : route.vendor();
    return reader.entry().path("thinking").path(level ? "level" : route.thinking());
  }

  private void updateFingerprint() {
    while (fingerprinted < messages.size()) {
      fingerprint.add(messages.get(fingerprinted++));
    }
  }

  @Override
  public void addInput(List<Message.Result> results, List<Part> said) {
    var parts = new ArrayList<Part>();
    for (Message.Result done : results) {
      String id = done.call().id();
      add("tool").put("tool_call_id", id).put("content", RequestWriter.marked(done.result()));
      // A result can hold only text, so its images follow in a user message.
      if (!done.result().images().isEmpty()) {
        parts.addAll(Parts.of("From the result of call " + id + ":", done.result().images()));
      }
    }
    parts.addAll(said);
    if (parts.isEmpty()) {
      return;
    }
    if (!results.isEmpty() && route.has(Quirk.STRICT_TURNS)) {
      add("assistant").put("content", "…");
    }
    // Not every server takes a list of parts, so one is sent only for an image.
    if (Parts.images(parts).isEmpty()) {
      add("user").put("content", Parts.text(parts, "\n\n"));
    } else {
      add("user").set("content", ChatMessages.write(parts));
    }
  }

  @Override
  public void addOutput(String text, List<ToolCall> calls, JsonNode raw) {
    updateFingerprint();
    boolean stale = route.has(Quirk.BINDS_THINKING) && !fingerprint.isIn(raw);
    ObjectNode message = add("assistant").put("content", text.isBlank() ? null : text);
    if (!stale && raw instanceof ObjectNode fields) {
      message.setAll(fields);
      message.remove(List.of("tool_calls", Fingerprint.FIELD));
    }
    if (route.has(Quirk.WANTS_REASONING) && message.path("reasoning_content").asText().isEmpty()) {
      message.put("reasoning_content", " "); // Some of DeepSeek's models refuse an empty one.
    }
    for (int i = 0; i < calls.size(); i++) {
      ObjectNode sent = ChatMessages.write(calls.get(i));
      message.withArrayProperty("tool_calls").add(sent);
      if (raw.path("tool_calls").path(i) instanceof ObjectNode extras) {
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
