package dev.iagent.model.local;

import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * How Ollama is to lay out a conversation for a model. Before 0.30 it cannot run the Jinja template
 * in a GGUF file, so that template is only searched for the marks of a known family.
 *
 * @param template in Go's template language
 */
record ChatFormat(String template, List<String> stops, Optional<Text> warning) {
  /** {@code mark} is found only in this family's templates; the rest open and close a turn. */
  private record Family(String mark, String system, String user, String assistant, String end) {}

  private static final String CHATML_SYSTEM = "<|im_start|>system\n";
  private static final String SMOLLM3_SYSTEM =
      """
      ## Metadata

      Reasoning Mode: /{{ if not .Think }}no_{{ end }}think

      ## Custom Instructions

      """;
  private static final Family CHATML = chatMl("<|im_start|>", CHATML_SYSTEM);
  private static final List<Family> FAMILIES =
      List.of(
          chatMl("Reasoning Mode: ", CHATML_SYSTEM + SMOLLM3_SYSTEM),
          named("<|im_sep|>", "<|im_start|>%s<|im_sep|>", "<|im_end|>"), // Phi-4
          CHATML, // Qwen, and many others
          named("<|start_header_id|>", "<|start_header_id|>%s<|end_header_id|>\n\n", "<|eot_id|>"),
          named("<|start_of_role|>", "<|start_of_role|>%s<|end_of_role|>", "<|end_of_text|>\n"),
          named("<|end|>", "<|%s|>\n", "<|end|>\n"), // Phi-3
          new Family(
              "<start_of_turn>",
              "<start_of_turn>user\n",
              "<start_of_turn>user\n",
              "<start_of_turn>model\n",
              "<end_of_turn>\n"));

  /** NAME.gotmpl beside NAME.gguf is used as it is. */
  static ChatFormat of(Weights weights) throws IOException {
    Optional<Path> own = weights.beside(".gotmpl");
    if (own.isPresent()) {
      String template = TextFiles.decodeStrictly(Files.readAllBytes(own.get()));
      return new ChatFormat(template, List.of(), Optional.empty());
    }
    String jinja = weights.chatTemplate();
    Optional<Family> known = FAMILIES.stream().filter(f -> jinja.contains(f.mark())).findFirst();
    Family family = known.orElse(CHATML);
    Text warning =
        Text.of(
            "This model's chat format is not one that iagent knows, so it may reply badly. Put"
                + " `llama-server` on the PATH, or its Ollama template beside it as `NAME.gotmpl`.");
    return new ChatFormat(
        fill(family, jinja.contains("enable_thinking")),
        List.of(family.end().strip()),
        known.isPresent() ? Optional.empty() : Optional.of(warning));
  }

  /** {@code hybrid}: the model thinks unless its reply starts with an empty thought. */
  private static String fill(Family family, boolean hybrid) {
    return TextFiles.decode(TextFiles.resource(ChatFormat.class, "chat.gotmpl"))
        .replace("@SYSTEM@", family.system())
        .replace("@USER@", family.user())
        .replace("@ASSISTANT@", family.assistant())
        .replace("@END@", family.end())
        .replace("@NO_THOUGHT@", hybrid ? "<think>\n\n</think>\n" : "");
  }

  private static Family chatMl(String mark, String system) {
    return new Family(
        mark, system, "<|im_start|>user\n", "<|im_start|>assistant\n", "<|im_end|>\n");
  }

  private static Family named(String mark, String opening, String end) {
    return new Family(
        mark,
        opening.replace("%s", "system"),
        opening.replace("%s", "user"),
        opening.replace("%s", "assistant"),
        end);
  }
}
