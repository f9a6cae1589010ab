package dev.iagent.model.proxy;

import dev.iagent.model.api.Gateway;
import dev.iagent.model.replay.RecordedWeb;
import dev.iagent.model.replay.Recordings;
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.util.Optional;

/** A gateway on a port of its own, with no way to any other server. */
public final class LoopbackGateway implements AutoCloseable {
  private final GatewayServer server;
  private final LoopbackPort port;

  public LoopbackGateway(Gateway gateway, Gateway.Backend backend) {
    var network = new Network(any -> Optional.empty(), Path::of);
    var web = new RecordedWeb(new Recordings(), new Secrets());
    server =
        new GatewayServer(gateway, () -> true, new Outside(() -> false, network, network, web));
    port =
        server.listen(
            new Client(
                (request, parts) -> gateway.serve(request, backend, parts),
                () -> true,
                notice -> {},
                miss -> {}));
  }

  public String origin() {
    return server.address("127.0.0.1:" + port.number());
  }

  @Override
  public void close() {
    port.close();
  }
}
