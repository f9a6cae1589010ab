package dev.iagent.front.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.security.MessageDigest;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decides from its head whether a request may be read at all. */
final class Gate {
  // A web page can point its own name at this computer. It cannot do that with an address.
  private static final Pattern SAFE_HOST =
      Pattern.compile("(?i)localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[\\da-f:.]+]");
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

  private Gate() {}

  static void check(HttpExchange exchange, String host, String token) {
    String named = header(exchange, "Host").replaceFirst(":\\d+$", "");
    if (!SAFE_HOST.matcher(named).matches() && !named.equalsIgnoreCase(host)) {
      throw new RefusedException(
          403,
          "The Host header does not name this server.",
          "Use localhost, an IP address or the name given to --host.");
    }
    Matcher bearer = BEARER.matcher(header(exchange, "Authorization"));
    if (!bearer.matches()
        || !MessageDigest.isEqual(bearer.group(1).getBytes(UTF_8), token.getBytes(UTF_8))) {
      exchange.getResponseHeaders().set("WWW-Authenticate", "Bearer");
      throw new RefusedException(
          401, "The token is missing or wrong.", "Send the header Authorization: Bearer TOKEN.");
    }
    if (!"/chat".equals(exchange.getRequestURI().getPath())) {
      throw new RefusedException(404, "There is nothing at this path.", "Use POST /chat.");
    }
    if (!exchange.getRequestMethod().equals("POST")) {
      exchange.getResponseHeaders().set("Allow", "POST");
      throw new RefusedException(405, "/chat takes only POST.", "Use POST /chat.");
    }
  }

  private static String header(HttpExchange exchange, String name) {
    List<String> values = exchange.getRequestHeaders().getOrDefault(name, List.of());
    return values.size() == 1 ? values.get(0) : "";
  }

  /** A request that is not run, with the HTTP status that says why. A program reads it. */
  static final class RefusedException extends IagentException {
    final int status;

    RefusedException(int status, String problem, String remedy) {
      super(Text.verbatim(problem), Text.verbatim(remedy));
      this.status = status;
    }

    static RefusedException stopping() {
      return new RefusedException(503, "The server is stopping.", "Try again once it is back.");
    }
  }
}
