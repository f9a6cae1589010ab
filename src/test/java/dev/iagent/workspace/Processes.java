package dev.iagent.workspace;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Watches the processes whose ids a test's command wrote to a file. */
public final class Processes {
  private Processes() {}

  public static void awaitEnd(Path pidFile) {
    await().pollInterval(Duration.ofMillis(20)).until(() -> !isRunning(pidFile));
  }

  // A killed orphan is a zombie until it is collected, and has no command.
  public static boolean isRunning(Path pidFile) throws IOException {
    long pid = Long.parseLong(Files.readString(pidFile).strip());
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isPresent();
  }
}
