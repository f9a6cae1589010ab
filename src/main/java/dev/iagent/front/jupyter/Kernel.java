package dev.iagent.front.jupyter;

import dev.iagent.cell.CellRunner;
import dev.iagent.grammar.PlainCells;
import dev.iagent.util.Lazy;
import dev.iagent.util.Threads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jline.utils.Signals;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** A kernel process, from the binding of its sockets to its last message. */
public final class Kernel {
  private static final long PARENT_CHECK_MILLIS = 500;
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Connection connection;
  // A failure to open it is not remembered, so a cell run after its cause is mended works.
  private final Lazy<CellRunner> runner;
  private final Dispatcher dispatcher;
  private final CountDownLatch shutdownAsked = new CountDownLatch(1);

  /** Binds the sockets. For a quick start, {@code runner} waits until a client is answered. */
  public Kernel(Path connectionFile, PlainCells plainCells, Supplier<CellRunner> runner) {
    this.connection = Connection.open(connectionFile);
    this.runner = new Lazy<>(runner);
    this.dispatcher = new Dispatcher(connection, this.runner, plainCells, shutdownAsked::countDown);
  }

  /**
   * Serves until a client asks for a shutdown or the Jupyter that launched this process dies. The
   * caller then exits; cleaning up is a shutdown hook, so that it happens on SIGTERM too.
   */
  public void serve() throws InterruptedException {
    Optional<ProcessHandle> launcher = livingParent();
    Runtime.getRuntime().addShutdownHook(new Thread(this::cleanUp, "iagent-clean-up"));
    Signals.register("INT", dispatcher::interrupt);
    connection.iopub().status(null, "starting");
    listen("heartbeat", connection.heartbeat(), connection.heartbeat()::echo);
    listen("control", connection.control(), dispatcher::serveNextOnControl);
    listen("shell", connection.shell(), dispatcher::serveNextOnShell);

    // Jupyter leaves this variable out for a kernel that is meant to outlive it.
    boolean tiedToLauncher = System.getenv("JPY_PARENT_PID") != null;
    while (!shutdownAsked.await(PARENT_CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
      if (tiedToLauncher && !livingParent().equals(launcher)) {
        return;
      }
    }
  }

  // Not onExit(), which checks ever more rarely and takes a parent that is a zombie for alive.
  private static Optional<ProcessHandle> livingParent() {
    return ProcessHandle.current().parent().filter(ProcessHandle::isAlive);
  }

  private static void listen(String name, Channel channel, Runnable serveNext) {
    Threads.start(
        name,
        () -> {
          try (channel) {
            while (true) {
              serveNext.run();
            }
          } catch (ZMQException e) {
            if (e.getErrorCode() != ZMQ.Error.ETERM.getCode()) {
              throw e;
            }
          }
        });
  }

  private void cleanUp() {
    Threads.runWithin(PATIENCE, "stop-cells", dispatcher::stopCells);
    try {
      runner.ifMade().ifPresent(CellRunner::close);
    } finally {
      Threads.runWithin(PATIENCE, "flush", connection::close);
    }
  }
}
