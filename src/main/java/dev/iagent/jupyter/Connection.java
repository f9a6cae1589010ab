package dev.iagent.jupyter;

import com.google.gson.JsonParseException;
import dev.iagent.core.IagentException;
import io.github.spencerpark.jupyter.kernel.KernelConnectionProperties;
import io.github.spencerpark.jupyter.messages.HMACGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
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
      var properties = KernelConnectionProperties.parse(Files.readString(file));
      if (properties == null || !"tcp".equals(properties.getTransport())) {
        throw new IagentException(
            "The connection file " + file + " does not ask for the tcp transport.",
            "Start Jupyter with --transport=tcp.");
      }
      return bind(properties, properties.createHMACGenerator());
    } catch (IOException e) {
      throw IagentException.couldNot("read the connection file " + file, e);
    } catch (JsonParseException e) {
      throw new IagentException(file + " is not a Jupyter connection file.", RESTART);
    } catch (GeneralSecurityException | ZMQException e) {
      throw new IagentException(
          "Could not listen as the connection file " + file + " asks: " + e + ".", RESTART);
    }
  }

  private static Connection bind(KernelConnectionProperties properties, HMACGenerator signer) {
    var zmq = ZMQ.context(1);
    var iopub = new Channel(zmq, SocketType.PUB, signer, KernelConnectionProperties::getIopubPort);
    var stdin =
        new Channel(zmq, SocketType.ROUTER, signer, KernelConnectionProperties::getStdinPort);
    var heartbeat = new Channel(zmq, SocketType.REP, signer, KernelConnectionProperties::getHbPort);
    var control =
        new Channel(zmq, SocketType.ROUTER, signer, KernelConnectionProperties::getControlPort);
    var shell =
        new Channel(zmq, SocketType.ROUTER, signer, KernelConnectionProperties::getShellPort);
    stdin.setRouterMandatory(true); // Else a question to a client still connecting would vanish.
    var publisher = new Publisher(iopub, Publisher.Limits.USUAL);
    List.of(iopub, stdin, heartbeat, control, shell).forEach(channel -> channel.bind(properties));
    return new Connection(zmq, publisher, stdin, heartbeat, control, shell);
  }

  /** Delivers what is unsent, and wakes the threads of the other three sockets to close them. */
  void close() {
    iopub.close();
    stdin.close();
    context.term();
  }
}
