package dev.iagent.util.net;

import dev.iagent.util.IagentException;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import okhttp3.Authenticator;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.Route;
import org.jspecify.annotations.Nullable;

/**
 * A proxy, and how to sign in to it.
 *
 * @param source the variable that names it; null if Java's settings do
 * @param authorization the header's value; null if the proxy is given no password
 */
public record ProxyServer(@Nullable String source, Proxy proxy, @Nullable String authorization)
    implements Authenticator {
  private static final Pattern TUNNEL_STATUS = Pattern.compile("CONNECT: (\\d{3})");
  private static final String HEADER = "Proxy-Authorization";
  private static final int SOCKS_PORT = 1080;
  private static final int MAX_HEAD = 100_000;
  private static final Pattern FORM =
      Pattern.compile("(?:(?<scheme>\\w+)://)?(?:(?<login>.*)@)?(?<place>[^@/?#]+)/?");

  /** No error quotes the value, which may hold a password. */
  static ProxyServer parse(String variable, String value) {
    Matcher form = FORM.matcher(value);
    HttpUrl place = form.matches() ? HttpUrl.parse("http://" + form.group("place")) : null;
    if (place == null) {
      throw unusable("{0} is not the address of a proxy.", variable);
    }
    String scheme =
        Objects.requireNonNullElse(form.group("scheme"), "http").toLowerCase(Locale.ROOT);
    String login = form.group("login");
    boolean socks = scheme.matches("socks(5h?)?");
    if (!socks && !scheme.equals("http")) {
      throw unusable("{0} names a kind of proxy that iagent cannot use.", variable);
    }
    if (socks && login != null) {
      throw unusable("{0} names a SOCKS proxy with a password, which iagent cannot use.", variable);
    }
    int port = socks && !form.group("place").matches(".*:\\d+") ? SOCKS_PORT : place.port();
    var address = InetSocketAddress.createUnresolved(place.host(), port);
    var proxy = new Proxy(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, address);
    return new ProxyServer(variable, proxy, login == null ? null : basic(login));
  }

  /** A secure request is left alone, since its headers reach the server and not the proxy. */
  Request signed(Request request) {
    return authorization == null || request.isHttps()
        ? request
        : request.newBuilder().header(HEADER, authorization).build();
  }

  /** OkHttp calls this before it opens a tunnel, and after any HTTP 407. */
  @Override
  public @Nullable Request authenticate(@Nullable Route route, Response response)
      throws NetworkFailure {
    // A server behind the proxy can answer 407 too, and must never be sent the password.
    if (response.request().method().equals("CONNECT")
        && response.challenges().stream().anyMatch(c -> c.scheme().equals("OkHttp-Preemptive"))) {
      return authorization == null
          ? null
          : response.request().newBuilder().header(HEADER, authorization).build();
    }
    throw loginFailure();
  }

  /** Asks for a connection to an address's host and port. */
  Socket tunnelTo(HttpUrl url) throws IOException {
    if (proxy.type() == Proxy.Type.SOCKS) {
      return Sockets.open(proxy, InetSocketAddress.createUnresolved(url.host(), url.port()));
    }
    var address = (InetSocketAddress) proxy.address();
    Socket socket = Sockets.open(address.getHostString(), address.getPort());
    try {
      String place = withPort(url.host(), url.port());
      String login = authorization == null ? "" : HEADER + ": " + authorization + "\r\n";
      String request = "CONNECT " + place + " HTTP/1.1\r\nHost: " + place + "\r\n" + login + "\r\n";
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      socket.setSoTimeout(3 * Sockets.TIMEOUT_MILLIS);
      String status =
          readHead(socket.getInputStream()).replaceFirst("(?s)\\S* (\\d{3}).*|.*", "$1");
      if (!status.startsWith("2")) {
        throw status.equals("407") ? loginFailure() : new IOException("CONNECT: " + status);
      }
      socket.setSoTimeout(0);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  // A byte at a time, since what follows is the server's.
  private static String readHead(InputStream in) throws IOException {
    var head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0 || head.length() > MAX_HEAD) {
        throw new IOException("The proxy's answer has no end.");
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private NetworkFailure loginFailure() {
    return new NetworkFailure(
        Text.of(
            authorization == null
                ? "The proxy {0} asks for a user name and password (HTTP 407)."
                : "The proxy {0} refused the user name and password (HTTP 407).",
            text()),
        Text.of("Write {0} as http://USER:PASSWORD@{1}.", variable(), address()),
        /* mayPass= */ false);
  }

  /** The variable to correct. Either one outranks Java's settings. */
  private Text variable() {
    return source == null ? Text.of("HTTPS_PROXY or HTTP_PROXY") : Text.verbatim(source);
  }

  /** Never has the password. */
  public Text text() {
    return Text.of(
        source == null ? "{0} (from Java's settings)" : "{0} (from {1})", address(), source);
  }

  @Override
  public String toString() {
    return text().english();
  }

  private String address() {
    var address = (InetSocketAddress) proxy.address();
    return withPort(address.getHostString(), address.getPort());
  }

  private static String withPort(String host, int port) {
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }

  private static String basic(String login) {
    String[] parts = login.split(":", 2);
    // HttpUrl decodes %40, and leaves alone a plus sign or a percent sign that begins no code.
    HttpUrl decoded =
        new HttpUrl.Builder()
            .scheme("http")
            .host("proxy")
            .encodedUsername(parts[0])
            .encodedPassword(parts.length > 1 ? parts[1] : "")
            .build();
    return Credentials.basic(decoded.username(), decoded.password(), StandardCharsets.UTF_8);
  }

  private static IagentException unusable(@Template String problem, String variable) {
    return new IagentException(
        problem,
        "Write it as http://HOST:PORT, http://USER:PASSWORD@HOST:PORT or socks5://HOST:PORT.",
        variable);
  }

  // The cause's own message is left out: it can quote the proxy, which can quote the password.
  NetworkFailure explain(IOException e, String host) {
    Text remedy = Text.of("Check the proxy and {0}, or add {1} to NO_PROXY.", variable(), host);
    Matcher tunnel = TUNNEL_STATUS.matcher(String.valueOf(e.getMessage()));
    if (tunnel.find()) {
      String status = tunnel.group(1);
      Text problem =
          Text.of("The proxy {0} did not connect to {1} (HTTP {2}).", text(), host, status);
      return new NetworkFailure(problem, remedy, /* mayPass= */ status.startsWith("5"));
    }
    Text problem = Text.of("The connection to {0} through the proxy {1} failed.", host, text());
    if (e instanceof UnknownHostException
        || e instanceof ConnectException
        || e instanceof NoRouteToHostException) {
      problem = Text.of("Could not connect to the proxy {0}.", text());
    } else if (e instanceof InterruptedIOException) {
      problem = Text.of("{0} did not answer in time through the proxy {1}.", host, text());
    } else if (e instanceof SSLException) {
      problem =
          Text.of("No secure connection to {0} was made through the proxy {1}.", host, text());
    }
    return new NetworkFailure(problem, remedy, /* mayPass= */ true);
  }
}
