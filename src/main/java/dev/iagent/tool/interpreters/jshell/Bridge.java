package dev.iagent.tool.interpreters.jshell;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What snippets can reach of this program. It is static, as a snippet can be given no object. */
final class Bridge {
  private static volatile @Nullable KernelLink link;

  private Bridge() {}

  static void connect(KernelLink kernel) {
    link = kernel;
  }

  static KernelLink link() {
    return Objects.requireNonNull(link);
  }
}
