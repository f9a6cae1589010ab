package dev.iagent.tool.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Stopwatch;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import dev.iagent.workspace.process.Child;
import dev.iagent.workspace.process.Tail;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import okio.BufferedSource;
import okio.Okio;

/** One JSON message a line, over a child's standard streams. */
final class StdioConnection extends Connection {
  private static final Duration EXIT_TIMEOUT = Duration.ofMillis(500);

  private final Child child;
  private final Tail log;

  StdioConnection(Child child, Tail log, Runnable onToolsChanged) {
    super(onToolsChanged);
    this.child = child;
    this.log = log;
    Threads.start("mcp", this::listen);
  }

  @Override
  synchronized void deliver(JsonNode message, Cancellation unwanted) {
    child.send(message.toString());
  }

  @Override
  void close() {
    child.end();
  }

  private void listen() {
    Thread errors = Threads.start("mcp", () -> log.readAll(child.errors()));
    try (BufferedSource output = Okio.buffer(Okio.source(child.output()))) {
      for (String line; (line = readLine(output, 0)) != null; ) {
        if (!receive(line)) {
          log.accept(line + "\n"); // Many servers log to the wrong stream.
        }
      }
    } catch (IagentException e) {
      end(e.problem());
    } catch (IOException e) {
      // A closed pipe is the end of its output too.
    }
    end(howItEnded(errors));
  }

  private Text howItEnded(Thread errors) {
    var waiting = new Stopwatch();
    while ((child.isAlive() || errors.isAlive()) && !waiting.isPast(EXIT_TIMEOUT)) {
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
    OptionalInt code = child.exitCode();
    return code.isPresent()
        ? Text.of("It exited with code {0}.", code.getAsInt())
        : Text.of("It closed its output.");
  }
}
