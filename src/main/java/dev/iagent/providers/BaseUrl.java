package dev.iagent.providers;

import dev.iagent.core.IagentException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server's address, taken apart.
 *
 * @param origin scheme, host and port, in lower case
 * @param path with no closing slash
 * @param query empty, or with its question mark
 */
record BaseUrl(String origin, String path, String query) {
  private static final int HIGHEST_PORT = 65_535;

  // java.net.URI refuses host names with an underscore, which containers often have.
  private static final Pattern FORM =
      Pattern.compile(
          "(?<origin>https?://(\\[[0-9a-f:.]+]|[\\p{L}\\p{N}_.-]+)(:(?<port>[1-9]\\d{0,4}))?)"
              + "(?<path>/[^?#\\s]*)?(?<query>\\?[^#\\s]*)?",
          Pattern.CASE_INSENSITIVE);

  /** The error names the setting and leaves out its value, which may hold a password. */
  static BaseUrl parse(String text, String setting) {
    Matcher url = FORM.matcher(text.strip());
    if (!url.matches()
        || (url.group("port") != null && Integer.parseInt(url.group("port")) > HIGHEST_PORT)) {
      throw new IagentException(
          setting + " is not a usable http:// or https:// address.",
          "Write it like http://localhost:8000/v1, with no user name or password in it.");
    }
    return new BaseUrl(
        url.group("origin").toLowerCase(Locale.ROOT),
        Objects.requireNonNullElse(url.group("path"), "").replaceFirst("/+$", ""),
        Objects.requireNonNullElse(url.group("query"), ""));
  }

  BaseUrl withPath(String newPath) {
    return new BaseUrl(origin, newPath, query);
  }

  /** Where requests are posted. People also paste that whole address as the base. */
  String endpoint(Protocol protocol) {
    if (path.endsWith(protocol.path())) {
      return origin + path + query;
    }
    // Anthropic's own clients add the version, so its imitators publish addresses without one.
    boolean lacksVersion = protocol == Protocol.MESSAGES && !path.matches(".*/v\\d\\w*");
    return origin + path + (lacksVersion ? "/v1" : "") + protocol.path() + query;
  }

  /** Leaves out the query, where some gateways take a key. */
  @Override
  public String toString() {
    return origin + path;
  }
}
