package dev.iagent.providers;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.IagentException;
import dev.iagent.core.Request;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The three ways of talking to a model. Each has a class that writes and a class that reads. */
enum Protocol {
  CHAT,
  RESPONSES,
  MESSAGES;

  static Protocol named(String name) {
    for (Protocol protocol : values()) {
      if (protocol.label().equalsIgnoreCase(name.strip())) {
        return protocol;
      }
    }
    throw new IagentException(
        "There is no protocol called " + name + ".", "Use chat, responses or messages.");
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  String path() {
    return this == CHAT ? "/chat/completions" : "/" + label();
  }

  Map<String, String> headers(String key) {
    var headers = new LinkedHashMap<String, String>();
    if (this == MESSAGES) {
      headers.put("anthropic-version", "2023-06-01");
    }
    if (!key.isEmpty()) {
      headers.putAll(
          this == MESSAGES ? Map.of("x-api-key", key) : Map.of("Authorization", "Bearer " + key));
    }
    return headers;
  }

  /** A request's body, and the reader of its answer. */
  record Exchange(ObjectNode body, ReplyReader reader) {}

  Exchange begin(Route route, Request request, Draft draft) {
    var past = new Fingerprint();
    return switch (this) {
      case CHAT ->
          new Exchange(new ChatWriter(route, past).write(request), new ChatReader(draft, past));
      case RESPONSES ->
          new Exchange(new ResponsesWriter(route).write(request), new ResponsesReader(draft));
      case MESSAGES ->
          new Exchange(
              new MessagesWriter(route, past).write(request), new MessagesReader(draft, past));
    };
  }
}
