package dev.iagent.model.local;

import dev.iagent.workspace.FileNames;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** llama.cpp's server, behind a key that only it is told. */
final class LlamaCpp implements Engine {
  static final String PROGRAM = "llama-server";

  private final String key = UUID.randomUUID().toString();
  private final List<String> command = new ArrayList<>();
  private final Port port;

  LlamaCpp(String program, Weights weights, int contextTokens, Port port) {
    this.port = port;
    command.addAll(List.of(program, "--jinja", "--model", FileNames.text(weights.file())));
    command.addAll(List.of("--host", Port.HOST, "--port", Integer.toString(port.number())));
    // One slot has the whole context, and reuses its last prompt.
    command.addAll(List.of("--ctx-size", Integer.toString(contextTokens), "--parallel", "1"));
    weights
        .beside(".jinja")
        .ifPresent(file -> command.addAll(List.of("--chat-template-file", FileNames.text(file))));
  }

  @Override
  public String name() {
    return PROGRAM;
  }

  @Override
  public List<String> command() {
    return command;
  }

  // As variables, so that a build that lacks an option still starts.
  @Override
  public Map<String, String> defaults() {
    return Map.of(
        "LLAMA_ARG_REASONING", "off", // On a laptop, thinking takes minutes a step.
        "LLAMA_ARG_CACHE_RAM", "1024"); // Megabytes for old prompts; the usual is 8,192.
  }

  // Not as an argument, which every user of the computer can read.
  @Override
  public Map<String, String> variables() {
    return Map.of("LLAMA_API_KEY", key);
  }

  @Override
  public Optional<String> key() {
    return Optional.of(key);
  }

  @Override
  public boolean load() throws IOException {
    HttpURLConnection health = port.open("/health");
    int status = health.getResponseCode();
    health.disconnect();
    return status == HttpURLConnection.HTTP_OK;
  }
}
