package dev.iagent.tool.interpreters.jshell;

import dev.iagent.util.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;

/** Carries bytes between the gateway's clients and the kernel's {@code GatewayTunnel}. */
record GatewayRelay(KernelLink link, Socket client, String id) {
  private static final int BATCH = 16;

  /** Starts listening for clients, and gives the address. */
  static InetSocketAddress listen(KernelLink link) throws IOException {
    var server = new ServerSocket(0, 128, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    Threads.start("gateway", () -> accept(server, link));
    return (InetSocketAddress) server.getLocalSocketAddress();
  }

  private static void accept(ServerSocket server, KernelLink link) {
    try {
      while (true) {
        var relay = new GatewayRelay(link, server.accept(), UUID.randomUUID().toString());
        BlockingQueue<Fields> replies = link.openInbox(relay.id);
        Threads.start("gateway-requests", relay::passOn);
        Threads.start("gateway-replies", () -> relay.passBack(replies));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] next(BlockingQueue<Fields> replies) throws InterruptedException {
    return Base64.getDecoder().decode(replies.take().text("bytes"));
  }

  private void passOn() {
    var bytes = new byte[1 << 16];
    try {
      client.setTcpNoDelay(true);
      boolean isOwn = OwnSockets.now().made(client);
      InputStream in = client.getInputStream();
      for (int length = in.read(bytes); length > 0; length = in.read(bytes)) {
        send(Arrays.copyOf(bytes, length), isOwn);
      }
    } catch (IOException e) {
      // One side has hung up.
    }
    send(new byte[0], /* isOwn= */ false);
  }

  private void passBack(BlockingQueue<Fields> replies) {
    try (client) {
      byte[] bytes = next(replies);
      for (long count = 1; bytes.length > 0; count++) {
        client.getOutputStream().write(bytes);
        if (count % BATCH == 0) {
          link.send(Map.of("type", "bytes", "call", id, "taken", BATCH));
        }
        bytes = next(replies);
      }
    } catch (IOException | InterruptedException e) {
      // The client has hung up.
    }
    link.closeInbox(id);
  }

  private void send(byte[] bytes, boolean isOwn) {
    link.send(Map.of("type", "bytes", "call", id, "bytes", bytes, "own", isOwn));
  }
}
