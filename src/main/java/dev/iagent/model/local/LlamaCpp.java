package dev.iagent.model.local;

import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import java.util.List;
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
  }

  @Override
  Request probe() {
    return request("/health").build();
  }

  @Override
  Text ifSlow() {
    return Text.of("If it is on the PATH, take it off, and iagent will fetch a faster build.");
  }
}
