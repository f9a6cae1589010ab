package dev.iagent.model.proxy;

import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A free port of loopback, with a thread for each connection to it. */
public final class LoopbackPort implements AutoCloseable {
  private final ServerSocket listener =
      Io.get(
          Text.of("listen on loopback"),
          () -> new ServerSocket(0, 1_000, InetAddress.getByAddress(new byte[] {127, 0, 0, 1})));
  private final Set<Socket> connections = new HashSet<>();

  LoopbackPort(Consumer<Socket> serve) {
    Threads.start("gateway", () -> accept(serve));
  }

  public int number() {
    return listener.getLocalPort();
  }

  /** Also hangs up on the clients, which would keep their connections for later requests. */
  @Override
  public synchronized void close() {
    Io.closeQuietly(listener);
    connections.forEach(Io::closeQuietly);
  }

  /** After closing, waits for the requests in progress. Returns whether they have all ended. */
  public synchronized boolean awaitIdle(Duration patience) throws InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    while (!connections.isEmpty() && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return connections.isEmpty();
  }

  private void accept(Consumer<Socket> serve) {
    try {
      while (true) {
        start(listener.accept(), serve);
      }
    } catch (IOException e) {
      // It has been closed.
    }
  }

  private synchronized void start(Socket socket, Consumer<Socket> serve) throws IOException {
    if (listener.isClosed()) {
      socket.close();
      return;
    }
    socket.setTcpNoDelay(true);
    connections.add(socket);
    Threads.start(
        "gateway-client",
        () -> {
          try {
            serve.accept(socket);
          } finally {
            forget(socket);
          }
        });
  }

  private synchronized void forget(Socket socket) {
    connections.remove(socket);
    notifyAll();
  }
}
