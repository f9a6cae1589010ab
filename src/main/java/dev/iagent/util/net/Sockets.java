package dev.iagent.util.net;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;

/** Opens plain connections. */
final class Sockets {
  static final int TIMEOUT_MILLIS = 10_000;

  private Sockets() {}

  /** To the first of a host's addresses that answers. */
  static Socket open(String host, int port) throws IOException {
    IOException failure = new UnknownHostException(host);
    for (InetAddress address : InetAddress.getAllByName(host)) {
      try {
        return open(Proxy.NO_PROXY, new InetSocketAddress(address, port));
      } catch (IOException e) {
        failure = e;
      }
    }
    throw failure;
  }

  static Socket open(Proxy socks, InetSocketAddress target) throws IOException {
    var socket = new Socket(socks);
    try {
      socket.connect(target, TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }
}
