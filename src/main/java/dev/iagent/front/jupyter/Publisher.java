package dev.iagent.front.jupyter;

import dev.iagent.front.jupyter.Channel.Incoming;
import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Threads;
import io.github.spencerpark.jupyter.messages.MessageType;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.zeromq.ZMQ;
import org.zeromq.ZMonitor;

/**
 * Publishes statuses and outputs, without loss and in bounded memory. A message goes straight to
 * the socket unless a client is behind; then it joins a backlog, which a thread of its own empties.
 * Publishing never waits, so whoever can wait calls {@link #awaitRoom} first.
 */
final class Publisher {
  // ZeroMQ counts messages and not bytes, so it is given few to hold.
  private static final int SOCKET_MESSAGES = 32;
  private static final Duration RETRY = Duration.ofMillis(5);
  private static final Duration LINGER = Duration.ofMillis(300);

  private final Channel socket;
  private final Limits limits;
  private final AtomicInteger clients = new AtomicInteger();
  private final Map<Object, List<byte[]>> backlog = new LinkedHashMap<>();
  private long backlogBytes;
  private long lastSentNanos;
  private boolean warned;

  /**
   * How far a client may fall behind.
   *
   * @param bytes the size at which the backlog is full
   * @param stall how long a client that takes nothing may hold up the others
   */
  record Limits(long bytes, Duration stall) {
    static final Limits USUAL = new Limits(32L << 20, Duration.ofSeconds(10));
  }

  /** Takes over a publishing socket that is not yet bound. */
  Publisher(Channel socket, Limits limits) {
    this.socket = socket;
    this.limits = limits;
    socket.setSndHWM(SOCKET_MESSAGES);
    socket.setXpubNoDrop(true);
    socket.setSendTimeOut(0);
    socket.setEventHook(
        event -> clients.addAndGet(event.getEvent() == ZMonitor.Event.ACCEPTED ? 1 : -1),
        ZMQ.EVENT_ACCEPTED | ZMQ.EVENT_DISCONNECTED);
  }

  void publish(@Nullable Incoming parent, MessageType<?> type, Map<String, ?> content) {
    publish(parent, type, content, Map.of(), List.of());
  }

  synchronized void publish(
      @Nullable Incoming parent,
      MessageType<?> type,
      Map<String, ?> content,
      Map<String, Object> metadata,
      List<byte[]> buffers) {
    List<byte[]> message =
        new ArrayList<>(socket.encode(Channel.newId(), parent, type, content, metadata));
    if (!message.isEmpty()) {
      message.addAll(buffers);
    }
    if (backlog.isEmpty()) {
      if (socket.offer(message)) {
        return;
      }
      lastSentNanos = System.nanoTime();
      Threads.start("backlog", this::catchUp);
    }
    // A redraw makes an unsent redraw of the same display needless.
    boolean redraw = type.equals(MessageType.PUBLISH_UPDATE_DISPLAY_DATA);
    Object key = redraw ? Objects.requireNonNull(content.get("transient")) : new Object();
    forget(key);
    backlog.put(key, message);
    backlogBytes += size(message);
  }

  void status(@Nullable Incoming parent, String state) {
    publish(parent, MessageType.PUBLISH_STATUS, Map.of("execution_state", state));
  }

  /** Waits while the backlog is full. An interrupted cell does not, so that it can end. */
  synchronized void awaitRoom(Cancellation cancellation) {
    while (backlogBytes >= limits.bytes() && !cancellation.isCancelled()) {
      if (!warned) {
        warned = true;
        warn("Cells are waiting for a client to read its iopub channel or to disconnect.");
      }
      pause();
    }
  }

  /** Gives the backlog a moment to leave, and closes the socket. */
  synchronized void close() {
    long deadline = System.nanoTime() + LINGER.toNanos();
    while (!backlog.isEmpty() && System.nanoTime() - deadline < 0) {
      pause();
    }
    backlog.clear();
    backlogBytes = 0;
    socket.close();
  }

  private synchronized void catchUp() {
    while (!backlog.isEmpty()) {
      var oldest = backlog.entrySet().iterator().next();
      if (socket.offer(oldest.getValue()) || passOverStalled(oldest.getValue())) {
        forget(oldest.getKey());
        lastSentNanos = System.nanoTime();
      } else {
        pause();
      }
    }
  }

  /**
   * The socket takes a message for all clients or for none, so one that has stopped reading would
   * silence the rest. Once it has missed a message, ZeroMQ leaves it out until it reads again.
   */
  private boolean passOverStalled(List<byte[]> message) {
    if (clients.get() < 2 || System.nanoTime() - lastSentNanos < limits.stall().toNanos()) {
      return false;
    }
    warn(
        "One of several clients is not reading its iopub channel, and misses output until it does.");
    socket.setXpubNoDrop(false);
    boolean sent = socket.offer(message);
    socket.setXpubNoDrop(true);
    return sent;
  }

  private void forget(Object key) {
    List<byte[]> message = backlog.remove(key);
    if (message != null) {
      backlogBytes -= size(message);
    }
  }

  /** Lets other threads in for a moment. */
  @SuppressWarnings("WaitNotInLoop") // Each caller loops.
  private void pause() {
    try {
      wait(RETRY.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
  }

  private static long size(List<byte[]> message) {
    return message.stream().mapToLong(frame -> frame.length).sum();
  }

  private static void warn(String text) {
    System.getLogger(Publisher.class.getName()).log(Level.WARNING, text);
  }
}
