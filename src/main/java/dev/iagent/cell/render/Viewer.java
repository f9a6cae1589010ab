package dev.iagent.cell.render;

import dev.iagent.util.Language;
import dev.iagent.util.Secrets;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Whoever sees the outputs: the keys to keep from them, and their language, which a cell may
 * change.
 */
public record Viewer(Secrets secrets, Supplier<Language> language) {
  String mask(String text) {
    return secrets.mask(text);
  }

  /** Some words of the kernel's own. */
  public String say(Text text) {
    return mask(language.get().say(text));
  }

  String say(@Template String template, @Nullable Object... arguments) {
    return say(Text.of(template, arguments));
  }
}
