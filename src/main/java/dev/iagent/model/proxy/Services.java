package dev.iagent.model.proxy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** What services.json knows of hosts. A domain there stands for its subdomains too. */
final class Services {
  private static final JsonNode FILE = Json.resource(Services.class, "services.json");
  private static final Pattern OPEN_TELEMETRY = Pattern.compile("POST /v1/(traces|metrics|logs)");
  private static final Pattern INSTALLER = Pattern.compile("(pip|uv)/.*");

  private Services() {}

  static boolean isProvider(HttpUrl url) {
    return FILE.path("providers").valueStream().anyMatch(domain -> isIn(domain.asText(), url));
  }

  /** The variables in which the providers' clients look for a key. */
  static List<String> keyVariables() {
    return FILE.path("keys").valueStream().map(JsonNode::asText).toList();
  }

  static boolean takesTelemetry(HttpUrl url) {
    return pathsAt(url, "telemetry").findAny().isPresent();
  }

  static boolean isTelemetry(Request request) {
    return isListed(request.url(), "telemetry")
        || OPEN_TELEMETRY.matcher(request.method() + " " + request.url().encodedPath()).matches();
  }

  /** Whether it fetches a package, a model's file, or a part of any file. */
  static boolean isDownload(Request request) {
    return INSTALLER.matcher(String.valueOf(request.header("User-Agent"))).matches()
        || request.header("Range") != null
        || isListed(request.url(), "downloads");
  }

  private static boolean isListed(HttpUrl url, String list) {
    return pathsAt(url, list).anyMatch(url.encodedPath()::matches);
  }

  private static Stream<String> pathsAt(HttpUrl url, String list) {
    return FILE.path(list)
        .propertyStream()
        .filter(entry -> isIn(entry.getKey(), url))
        .map(entry -> entry.getValue().asText());
  }

  private static boolean isIn(String domain, HttpUrl url) {
    return ("." + url.host()).endsWith("." + domain);
  }
}
