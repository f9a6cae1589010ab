package dev.iagent.jupyter;

import java.time.Duration;

/** Background threads, none of which may keep the process alive. */
final class Threads {
  private Threads() {}

  static Thread start(String name, Runnable work) {
    var thread = new Thread(work, "iagent-" + name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Does the work, but stops waiting for it after {@code patience}. */
  static void runWithin(Duration patience, String name, Runnable work) {
    try {
      start(name, work).join(patience.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
