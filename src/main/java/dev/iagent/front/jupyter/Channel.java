package dev.iagent.front.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.iagent.util.Json;
import io.github.spencerpark.jupyter.channels.JupyterSocket;
import io.github.spencerpark.jupyter.kernel.KernelConnectionProperties;
import io.github.spencerpark.jupyter.messages.HMACGenerator;
import io.github.spencerpark.jupyter.messages.Header;
import io.github.spencerpark.jupyter.messages.KernelTimestamp;
import io.github.spencerpark.jupyter.messages.Message;
import io.github.spencerpark.jupyter.messages.MessageType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;

/** One of the kernel's sockets. The library signs and encodes; this keeps bad messages harmless. */
final class Channel extends JupyterSocket {
  static final int FOR_EVER = -1;

  private static final String SESSION = UUID.randomUUID().toString();

  private static final int LINGER_MILLIS = 300;
  private static final long MAX_FRAME_BYTES = 256L << 20;

  private final int port;
  private final Deque<byte[]> frames = new ArrayDeque<>();
  private final List<byte[]> encoded = new ArrayList<>();
  private byte[] lastFrameRead = {};

  Channel(ZMQ.Context context, SocketType type, HMACGenerator signer, int port) {
    super(context, type, signer, Logger.getLogger(Channel.class.getName()));
    this.port = port;
    setSndHWM(0); // At its high-water mark ZeroMQ would drop replies.
    setLinger(LINGER_MILLIS);
    setMaxMsgSize(MAX_FRAME_BYTES);
    if (type == SocketType.ROUTER) {
      setRouterHandover(true); // A client that reconnects keeps its identity.
    }
  }

  /** An id that no other message or display has, of this kernel or another. */
  static String newId() {
    return SESSION + "_" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  /** Admits only clients that know the matching public key. */
  void encryptWith(byte[] curveSecretKey) {
    setCurveServer(true);
    setCurveSecretKey(curveSecretKey);
  }

  @Override
  public void bind(KernelConnectionProperties properties) {
    bind(formatAddress("tcp", properties.getIp(), port));
  }

  /** Returns the next well-formed, rightly signed message, or nothing if none comes in time. */
  Optional<Incoming> receive(int timeoutMillis) {
    setReceiveTimeOut(timeoutMillis);
    while (receiveFrames()) {
      try {
        Message<?> message = readMessage();
        var content = JsonParser.parseString(new String(lastFrameRead, UTF_8));
        return Optional.of(new Incoming(message, content.getAsJsonObject(), List.copyOf(frames)));
      } catch (RuntimeException e) {
        logger.warning("Dropped a malformed or wrongly signed message: " + e.getClass().getName());
      }
    }
    return Optional.empty();
  }

  /** Returns the messages that have already arrived. */
  List<Incoming> drain() {
    var waiting = new ArrayList<Incoming>();
    for (var next = receive(0); next.isPresent(); next = receive(0)) {
      waiting.add(next.get());
    }
    return waiting;
  }

  /** Feeds the library's decoder from one message, so that a short one cannot eat the next. */
  @Override
  public byte[] recv(int flags) {
    lastFrameRead = frames.remove();
    return lastFrameRead;
  }

  /** Sends to the client that sent {@code parent}, and returns the id of the message. */
  String send(Incoming parent, MessageType<?> type, Map<String, ?> content) {
    String id = newId();
    offer(encode(id, parent, type, content, Map.of()));
    return id;
  }

  /** Collects what the library's encoder would send, since it ignores a refusal. */
  @Override
  public boolean send(byte[] frame, int flags) {
    return encoded.add(frame);
  }

  /** The frames of a signed message; none once the socket is closed. */
  @SuppressWarnings("unchecked") // The library's own content classes lack fields, such as status.
  synchronized List<byte[]> encode(
      String id,
      @Nullable Incoming parent,
      MessageType<?> type,
      Map<String, ?> content,
      Map<String, Object> metadata) {
    var header =
        new Header<>(
            id,
            Header.KERNEL_USERNAME,
            SESSION,
            new KernelTimestamp(Instant.now().truncatedTo(ChronoUnit.MICROS).toString()),
            (MessageType<Object>) type,
            Header.PROTOCOL_VERISON);
    List<byte[]> route = parent == null ? List.of() : parent.message().getIdentities();
    Header<?> parentHeader = parent == null ? null : parent.message().getHeader();
    sendMessage(new Message<>(route, header, parentHeader, metadata, content, null));
    List<byte[]> message = List.copyOf(encoded);
    encoded.clear();
    return message;
  }

  /** Sends a message, unless the socket is full: it takes all the frames or refuses the first. */
  synchronized boolean offer(List<byte[]> message) {
    for (int i = 0; i < message.size(); i++) {
      if (!super.send(message.get(i), i + 1 < message.size() ? ZMQ.SNDMORE : 0)) {
        return false;
      }
    }
    return true;
  }

  /** Sends one message back as it came, which is all that a heartbeat is. */
  void echo() {
    if (receiveFrames()) {
      offer(List.copyOf(frames));
    }
  }

  @Override
  public synchronized void close() {
    super.close();
  }

  private boolean receiveFrames() {
    frames.clear();
    do {
      byte[] frame = super.recv(0);
      if (frame == null) {
        return false;
      }
      frames.add(frame);
    } while (hasReceiveMore());
    return true;
  }

  /**
   * A message from a client.
   *
   * @param fields the content as it was sent; the library's classes read a missing flag as false
   * @param buffers the binary frames that follow the content
   */
  record Incoming(Message<?> message, JsonObject fields, List<byte[]> buffers) {
    String id() {
      return Objects.requireNonNullElse(message.getHeader().getId(), "");
    }

    JsonNode json() {
      return Json.parseOrMissing(fields.toString());
    }

    MessageType<?> type() {
      return message.getHeader().getType();
    }

    String session() {
      return message.getHeader().getSessionId();
    }

    <T> T content(Class<T> kind) {
      return kind.cast(message.getContent());
    }

    boolean flag(String name, boolean whenMissing) {
      var value = fields.get(name);
      return (value == null || value.isJsonNull()) ? whenMissing : value.getAsBoolean();
    }
  }
}
