package dev.iagent.model.http;

import dev.iagent.util.IagentException;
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
        "There is no protocol called {0}.", "Use chat, responses or messages.", name);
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

  /** Whether it has a field for one of a request's options. */
  boolean takes(String option) {
    return switch (option) {
      case "seed", "frequency_penalty", "presence_penalty" -> this == CHAT;
      case "top_k" -> this != RESPONSES;
      default -> true;
    };
  }

  String conversationField() {
    return this == RESPONSES ? "input" : "messages";
  }
}
