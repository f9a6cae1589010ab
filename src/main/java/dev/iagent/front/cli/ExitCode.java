package dev.iagent.front.cli;

import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import org.jspecify.annotations.Nullable;

/** How a command ended, for the shell. */
final class ExitCode {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int MISUSE = 2;
  static final int INTERRUPTED = 130;

  private ExitCode() {}

  static int of(@Nullable Exception failure) {
    if (failure == null) {
      return DONE;
    }
    if (failure instanceof CancelledException) {
      return INTERRUPTED;
    }
    return failure instanceof MisuseException ? MISUSE : FAILED;
  }

  /** The command itself was wrong, so nothing was run. */
  static final class MisuseException extends IagentException {
    MisuseException(@Template String problem, @Template String remedy, Object... arguments) {
      super(problem, remedy, arguments);
    }

    MisuseException(IagentException cause) {
      super(cause.problem(), cause.remedy());
    }
  }
}
