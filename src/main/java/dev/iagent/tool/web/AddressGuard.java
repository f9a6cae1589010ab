package dev.iagent.tool.web;

import dev.iagent.util.IagentException;
import dev.iagent.util.net.ProxyServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnknownHostException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.net.SocketFactory;
import okhttp3.Dns;
import okhttp3.HttpUrl;

/**
 * Makes sockets that connect only where they may. The address is judged at the moment of
 * connecting, so no spelling, redirect or change of a name's address gets past. Behind a proxy it
 * can only be judged beforehand.
 */
final class AddressGuard extends SocketFactory {
  static final AddressGuard PUBLIC = new AddressGuard(PublicAddresses::include, Dns.SYSTEM);

  private static final Pattern ENDS_IN_A_NUMBER = Pattern.compile("(.*\\.)?(\\d+|0x[0-9a-f]*)\\.?");
  private static final String BYTE = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
  private static final Pattern PLAIN_V4 = Pattern.compile(BYTE + "(\\." + BYTE + "){3}");
  private static final Pattern LOCALHOST = Pattern.compile("(.*\\.)?localhost\\.?");

  private final Predicate<InetSocketAddress> allowed;
  private final Dns names;

  /** An IOException, so that the client goes on to a name's other addresses. */
  static final class Refused extends IOException {}

  AddressGuard(Predicate<InetSocketAddress> allowed, Dns names) {
    this.allowed = allowed;
    this.names = names;
  }

  /** Refuses what needs no look-up. Systems differ on where a number such as 0177.1 leads. */
  void check(HttpUrl url) throws IOException {
    String host = url.host();
    if (host.contains(":") || PLAIN_V4.matcher(host).matches()) {
      check(new InetSocketAddress(host, url.port()));
    } else if (ENDS_IN_A_NUMBER.matcher(host).matches() || LOCALHOST.matcher(host).matches()) {
      throw new Refused();
    }
  }

  /**
   * A proxy makes the connection itself, and may choose any of a name's addresses. So all must be
   * allowed, and a name that only the proxy knows is refused.
   */
  void checkForProxy(HttpUrl url, ProxyServer proxy) throws Refused {
    try {
      for (InetAddress address : names.lookup(url.host())) {
        check(new InetSocketAddress(address, url.port()));
      }
    } catch (UnknownHostException e) {
      throw new IagentException(
          "This computer finds no server called {0}, so it cannot tell whether the proxy {1}"
              + " would reach a private one.",
          "Check the address. If only the proxy can look up names, the user can turn on the"
              + " setting allow_private_urls.",
          url.host(),
          proxy);
    }
  }

  void check(SocketAddress target) throws Refused {
    if (!(target instanceof InetSocketAddress ip) || ip.isUnresolved() || !allowed.test(ip)) {
      throw new Refused();
    }
  }

  @Override
  public Socket createSocket() {
    return new Socket(Proxy.NO_PROXY) {
      @Override
      public void connect(SocketAddress target, int timeout) throws IOException {
        check(target);
        super.connect(target, timeout);
      }
    };
  }

  // OkHttp asks only for unconnected sockets, so the other ways to make one are shut.

  @Override
  public Socket createSocket(String host, int port) throws Refused {
    throw new Refused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws Refused {
    throw new Refused();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort) throws Refused {
    throw new Refused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws Refused {
    throw new Refused();
  }
}
