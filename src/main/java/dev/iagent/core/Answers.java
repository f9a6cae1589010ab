package dev.iagent.core;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;

/** Reads what a person typed at a prompt. */
public final class Answers {
  private static final Set<String> YES = Set.of("y", "yes", "ok", "是", "是的", "好", "好的", "可以");

  private Answers() {}

  public static boolean isYes(String answer) {
    return YES.contains(plain(answer));
  }

  /** In lower case, and with full-width letters as ordinary ones. */
  public static String plain(String answer) {
    return Normalizer.normalize(answer, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
  }
}
