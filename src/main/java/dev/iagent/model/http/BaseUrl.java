package dev.iagent.model.http;

import dev.iagent.util.IagentException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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

  // What the windows of Ollama, LM Studio, vLLM and their like show besides the base.
  private static final Pattern OTHER_PAGE =
      Pattern.compile(
          "(/api(/v\\d)?)?(/(chat/completions|chat|completions?|generate|models|tags|docs))?$");

  /** The error names the setting and leaves out its value, which may hold a password. */
  static BaseUrl parse(String text, String setting) {
    Matcher url = FORM.matcher(text.strip());
    if (!url.matches()
        || (url.group("port") != null && Integer.parseInt(url.group("port")) > HIGHEST_PORT)) {
      throw new IagentException(
          "{0} is not a usable http:// or https:// address.",
          "Write it like http://localhost:8000/v1, with no user name or password in it.", setting);
    }
    return new BaseUrl(
        reachable(url.group("origin").toLowerCase(Locale.ROOT)),
        Objects.requireNonNullElse(url.group("path"), "").replaceFirst("/+$", ""),
        Objects.requireNonNullElse(url.group("query"), ""));
  }

  // A server says that it listens at 0.0.0.0 or [::], which not every system connects to.
  private static String reachable(String origin) {
    return origin
        .replaceFirst("//0\\.0\\.0\\.0(?=:|$)", "//127.0.0.1")
        .replace("//[::]", "//localhost");
  }

  /** The /v1 beside whichever of a server's pages this is. */
  BaseUrl versioned() {
    String root = OTHER_PAGE.matcher(path).replaceFirst("");
    return withPath(root.matches(".*/v\\d\\w*(/.*)?") ? root : root + "/v1");
  }

  /** The protocol whose whole address this is, if any. */
  Optional<Protocol> pastedProtocol() {
    return Stream.of(Protocol.values()).filter(each -> path.endsWith(each.path())).findFirst();
  }

  boolean isAzure() {
    return origin.matches("https://.*\\.(openai|services\\.ai|cognitiveservices)\\.azure\\.com");
  }

  BaseUrl withPath(String newPath) {
    return new BaseUrl(origin, newPath, query);
  }

  /** Where requests are posted. People also paste that whole address as the base. */
  String endpoint(Protocol protocol) {
    Optional<Protocol> pasted = pastedProtocol();
    if (pasted.isPresent()) {
      String base = path.substring(0, path.length() - pasted.get().path().length());
      return origin + base + protocol.path() + query;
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
