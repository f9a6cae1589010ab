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

  IagentException hasNo(String option) {
    return new IagentException(
        "The model speaks the " + label() + " protocol, which has no " + option + ".",
        "Leave it out.");
  }

  String conversationField() {
    return this == RESPONSES ? "input" : "messages";
  }
}
