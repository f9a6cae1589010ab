package dev.iagent.front.jupyter;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import io.github.spencerpark.jupyter.kernel.KernelConnectionProperties;
import io.github.spencerpark.jupyter.messages.HMACGenerator;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.channels.ClosedChannelException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Security;
import java.util.List;
import java.util.Optional;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** The five sockets that a connection file describes. */
record Connection(
    ZMQ.Context context,
    Publisher iopub,
    Channel stdin,
    Channel heartbeat,
    Channel control,
    Channel shell) {
  private static final String RESTART = "Start the kernel again, so that Jupyter writes a new one.";

  static Connection open(Path file) {
    try {
      String text = Files.readString(file);
      var properties = KernelConnectionProperties.parse(text);
      if (properties == null || !"tcp".equals(properties.getTransport())) {
        throw new IagentException(
            "The connection file {0} does not ask for the tcp transport.",
            "Start Jupyter with --transport=tcp. Google Colab cannot, so it is not supported.",
            file);
      }
      askForHmacEarly();
      return bind(properties, properties.createHMACGenerator(), curveKey(text));
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read the connection file {0}", file), e);
    } catch (JsonParseException e) {
      throw new IagentException("{0} is not a Jupyter connection file.", RESTART, file);
    } catch (GeneralSecurityException | ZMQException | IllegalArgumentException e) {
      throw new IagentException(
          "Could not listen as the connection file {0} asks: {1}.", RESTART, file, e);
    }
  }

  /**
   * Java sets up security providers in order until one has HMAC, and three slow ones come first.
   */
  private static void askForHmacEarly() {
    if ("SunRsaSign".equals(Security.getProperty("security.provider.2"))
        && "SunJCE".equals(Security.getProperty("security.provider.5"))) {
      Security.setProperty("security.provider.2", "SunJCE");
      Security.setProperty("security.provider.5", "SunRsaSign");
    }
  }

  /** Jupyter adds this key if it wants messages encrypted, and not only signed. */
  private static Optional<byte[]> curveKey(String connectionFile) {
    var fields = JsonParser.parseString(connectionFile).getAsJsonObject();
    return Optional.ofNullable(fields.get("curve_secretkey"))
        .filter(JsonElement::isJsonPrimitive)
        .map(key -> key.getAsString().getBytes(StandardCharsets.US_ASCII));
  }

  private static Connection bind(
      KernelConnectionProperties properties, HMACGenerator signer, Optional<byte[]> curveKey) {
    var zmq = ZMQ.context(1);
    zmq.setThreadFactor(Connection::modestThread);
    zmq.setNotificationExceptionHandler((thread, failure) -> report(failure));
    var iopub = new Channel(zmq, SocketType.PUB, signer, properties.getIopubPort());
    var stdin = new Channel(zmq, SocketType.ROUTER, signer, properties.getStdinPort());
    var heartbeat = new Channel(zmq, SocketType.REP, signer, properties.getHbPort());
    var control = new Channel(zmq, SocketType.ROUTER, signer, properties.getControlPort());
    var shell = new Channel(zmq, SocketType.ROUTER, signer, properties.getShellPort());
    stdin.setRouterMandatory(true); // Else a question to a client still connecting would vanish.
    var publisher = new Publisher(iopub, Publisher.Limits.USUAL);
    for (Channel channel : List.of(iopub, stdin, heartbeat, control, shell)) {
      curveKey.ifPresent(channel::encryptWith);
      channel.bind(properties);
    }
    return new Connection(zmq, publisher, stdin, heartbeat, control, shell);
  }

  // If JeroMQ's thread takes the core of a sender that has just woken it, it spins until that
  // sender runs again. With a low priority, it waits its turn.
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
  private static Thread modestThread(Runnable work, String name) {
    Thread thread = Threads.unstarted(name, work);
    thread.setPriority(Thread.MIN_PRIORITY);
    return thread;
  }

  // As a socket closes, JeroMQ may signal it just after it has gone. Nothing is lost by that.
  private static void report(Throwable failure) {
    boolean harmless = failure.getCause() instanceof ClosedChannelException;
    System.getLogger("dev.iagent")
        .log(harmless ? Level.DEBUG : Level.ERROR, "ZeroMQ's thread met an error.", failure);
  }

  /** Delivers what is unsent, and wakes the threads of the other three sockets to close them. */
  void close() {
    iopub.close();
    stdin.close();
    context.term();
  }
}
