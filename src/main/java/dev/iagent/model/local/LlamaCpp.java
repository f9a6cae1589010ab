package dev.iagent.model.local;

import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import okhttp3.Request;

/** llama.cpp's server, behind a key that only it is told. */
final class LlamaCpp extends Engine {
  static final String PROGRAM = "llama-server";

  LlamaCpp(String program, Weights weights, int contextTokens) {
    super(PROGRAM);
    command.addAll(List.of(program, "--jinja", "--model", FileNames.text(weights.file())));
    command.addAll(List.of("--host", HOST, "--port", Integer.toString(port)));
    // One slot has the whole context, and reuses its last prompt.
    command.addAll(List.of("--ctx-size", Integer.toString(contextTokens), "--parallel", "1"));
    weights
        .beside(".jinja")
        .ifPresent(file -> command.addAll(List.of("--chat-template-file", FileNames.text(file))));
    // As variables, so that a build that lacks an option still starts.
    defaults.put("LLAMA_ARG_REASONING", "off"); // On a laptop, thinking takes minutes a step.
    defaults.put("LLAMA_ARG_CACHE_RAM", "1024"); // Megabytes for old prompts; the usual is 8,192.
    // Not as an argument, which every user of the computer can read.
    key = Optional.of(UUID.randomUUID().toString());
    variables.put("LLAMA_API_KEY", key.get());
  }

  @Override
  Request probe() {
    return new Request.Builder().url(origin + "/health").build();
  }

  @Override
  Text ifSlow() {
    return Text.of("Take it off the PATH, and use Ollama, which `install/start --local` installs.");
  }
}
