package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Limits;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * A request that code has written, which is sent just as it is.
 *
 * @param unnamed the same without its speakers' names, which is what a recording finds it by
 */
public record BareRequest(Request request, Limits limits, Request unnamed) {
  public BareRequest(Request request, Limits limits) {
    this(request, limits, request);
  }

  /**
   * Reads the body of a Chat Completions request.
   *
   * @throws IagentException naming a field that is wrong, or cannot be honoured
   */
  public static BareRequest read(JsonNode body) {
    return read(body, new ChatDialect(), RequestDraft::refuseUnknownFields);
  }

  /** {@code whenRead} decides about the fields that the dialect does not know. */
  static BareRequest read(JsonNode body, Dialect dialect, Consumer<RequestDraft> whenRead) {
    var draft = new RequestDraft(dialect.plain(body), /* withNames= */ true);
    dialect.read(draft);
    whenRead.accept(draft);
    Request request = draft.finish();
    Request unnamed = request;
    if (draft.hasNames) {
      var again = new RequestDraft(dialect.plain(body), /* withNames= */ false);
      dialect.read(again);
      unnamed = again.finish();
    }
    var read = new BareRequest(request, draft.limits, unnamed);
    return draft.schema == null ? read : read.withSchema(draft.schema);
  }

  /**
   * With a schema for the reply. It is in words too, since not every server can hold a reply to
   * one.
   */
  public BareRequest withSchema(JsonNode schema) {
    String words = "Answer with only one JSON value that fits this JSON Schema:\n" + schema;
    UnaryOperator<Request> held = each -> each.instructed(words).withSchema(schema);
    return new BareRequest(held.apply(request), limits, held.apply(unnamed));
  }

  /**
   * Adds what a provider's client expects. {@code restore} puts back the signed thinking that the
   * client dropped.
   */
  BareRequest ofClient(boolean speaksMessages, UnaryOperator<Message> restore) {
    Request whole = request.withMessages(request.messages().stream().map(restore).toList());
    return new BareRequest(
        new ClientNeeds(limits.maxTokens(), speaksMessages).addTo(whole),
        new Limits(null, limits.temperature(), null, limits.thinking()),
        unnamed);
  }

  /** What it holds besides its system prompt and messages; of tools, only their names. */
  public ObjectNode settings() {
    ObjectNode settings = Json.object().setAll(unnamed.options());
    request.tools().forEach(tool -> settings.withArrayProperty("tools").add(tool.name()));
    Optional.ofNullable(limits.temperature()).ifPresent(own -> settings.put("temperature", own));
    ClientNeeds.of(request)
        .map(ClientNeeds::maxTokens)
        .or(() -> Optional.ofNullable(limits.maxTokens()))
        .ifPresent(own -> settings.put("max_tokens", own));
    Optional.ofNullable(limits.thinking()).ifPresent(own -> settings.put("thinking", own));
    return settings;
  }
}
