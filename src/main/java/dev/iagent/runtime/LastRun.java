package dev.iagent.runtime;

import dev.iagent.core.RunReport;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a check looks at: the last task, even one that failed; with none, the last direct call. */
public final class LastRun {
  private @Nullable RunReport task;
  private @Nullable RunReport directCall;

  LastRun() {}

  public synchronized Optional<RunReport> report() {
    return Optional.ofNullable(task == null ? directCall : task);
  }

  synchronized void taskEnded(RunReport report) {
    task = report;
  }

  synchronized void directCallEnded(RunReport report) {
    directCall = report;
  }

  synchronized void forget() {
    task = null;
    directCall = null;
  }
}
