package dev.iagent.model.local;

import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The name of a local model: {@code local}, {@code local/FILE} or {@code local/hf:OWNER/REPO/FILE}.
 *
 * @param source what follows {@code local/}
 */
public record LocalName(String source) {
  public static final String WORD = "local";

  private static final String ON_HUB = "hf:";
  private static final String DEFAULT = ON_HUB + "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf";
  // No part starts with a dot, so the copy cannot land outside the folder of models.
  private static final Pattern HUB_PATH =
      Pattern.compile("\\w[\\w.+-]*(/\\w[\\w.+-]*){2,8}\\.gguf");

  /** Empty if that is not a local model's name. */
  public static Optional<LocalName> of(String model) {
    String[] parts = model.split("/", 2);
    if (!parts[0].equalsIgnoreCase(WORD)) {
      return Optional.empty();
    }
    return Optional.of(new LocalName(parts.length == 1 || parts[1].isEmpty() ? DEFAULT : parts[1]));
  }

  /** The name to show and record, which tells nothing of the user's folders. */
  public String shown() {
    return WORD + "/" + source.replaceFirst(".*[/\\\\]", "").replaceFirst("(?i)\\.gguf$", "");
  }

  /** OWNER/REPO/FILE, if the weights come from Hugging Face. */
  Optional<String> hubPath() {
    if (!source.startsWith(ON_HUB)) {
      return Optional.empty();
    }
    String path = source.substring(ON_HUB.length());
    if (!HUB_PATH.matcher(path).matches()) {
      throw new IagentException(
          "{0} does not name a GGUF file on Hugging Face.",
          "Write hf:OWNER/REPOSITORY/FILE.gguf, as in {1}.", Texts.cutEnd(source, 100), DEFAULT);
    }
    return Optional.of(path);
  }
}
