package dev.iagent.util.net;

import dev.iagent.util.IagentException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.NoRouteToHostException;
import java.net.Proxy;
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
 * @param source the variable that names it
 * @param authorization the header's value; null if the proxy is given no password
 */
public record ProxyServer(String source, Proxy proxy, @Nullable String authorization)
    implements Authenticator {
  private static final Pattern TUNNEL_STATUS = Pattern.compile("CONNECT: (\\d{3})");
  private static final String HEADER = "Proxy-Authorization";
  private static final int SOCKS_PORT = 1080;
  private static final Pattern FORM =
      Pattern.compile("(?:(?<scheme>\\w+)://)?(?:(?<login>.*)@)?(?<place>[^@/?#]+)/?");

  /** No error quotes the value, which may hold a password. */
  static ProxyServer parse(String variable, String value) {
    Matcher form = FORM.matcher(value);
    HttpUrl place = form.matches() ? HttpUrl.parse("http://" + form.group("place")) : null;
    if (place == null) {
      throw unusable(variable, "is not the address of a proxy");
    }
    String scheme =
        Objects.requireNonNullElse(form.group("scheme"), "http").toLowerCase(Locale.ROOT);
    String login = form.group("login");
    boolean socks = scheme.matches("socks(5h?)?");
    if (!socks && !scheme.equals("http")) {
      throw unusable(variable, "names a kind of proxy that iagent cannot use");
    }
    if (socks && login != null) {
      throw unusable(variable, "names a SOCKS proxy with a password, which iagent cannot use");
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
    String what = authorization == null ? " asks for a" : " refused the";
    throw new NetworkFailure(
        "The proxy " + this + what + " user name and password (HTTP 407).",
        "Write %s as http://USER:PASSWORD@%s.".formatted(variable(), address()),
        /* mayPass= */ false);
  }

  /** The variable to correct. Either one outranks Java's settings. */
  String variable() {
    return source.endsWith("_PROXY") ? source : "HTTPS_PROXY or HTTP_PROXY";
  }

  /** Never has the password. */
  @Override
  public String toString() {
    return address() + " (from " + source + ")";
  }

  private String address() {
    var address = (InetSocketAddress) proxy.address();
    String host = address.getHostString();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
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

  private static IagentException unusable(String variable, String why) {
    return new IagentException(
        variable + " " + why + ".",
        "Write it as http://HOST:PORT, http://USER:PASSWORD@HOST:PORT or socks5://HOST:PORT.");
  }

  // The cause's own message is left out: it can quote the proxy, which can quote the password.
  NetworkFailure explain(IOException e, String host) {
    String remedy = "Check the proxy and %s, or add %s to NO_PROXY.".formatted(variable(), host);
    Matcher tunnel = TUNNEL_STATUS.matcher(String.valueOf(e.getMessage()));
    if (tunnel.find()) {
      return new NetworkFailure(
          "The proxy %s did not connect to %s (HTTP %s).".formatted(this, host, tunnel.group(1)),
          remedy,
          /* mayPass= */ tunnel.group(1).startsWith("5"));
    }
    String problem = "The connection to " + host + " through the proxy " + this + " failed.";
    if (e instanceof UnknownHostException
        || e instanceof ConnectException
        || e instanceof NoRouteToHostException) {
      problem = "Could not connect to the proxy " + this + ".";
    } else if (e instanceof InterruptedIOException) {
      problem = host + " did not answer in time through the proxy " + this + ".";
    } else if (e instanceof SSLException) {
      problem = "No secure connection to " + host + " was made through the proxy " + this + ".";
    }
    return new NetworkFailure(problem, remedy, /* mayPass= */ true);
  }
}
