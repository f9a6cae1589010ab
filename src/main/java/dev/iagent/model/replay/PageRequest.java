package dev.iagent.model.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.util.Hashes;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import okhttp3.HttpUrl;
import okhttp3.Request;

/**
 * What a page is found by: digests of its request, which leave out the headers and the keys. So a
 * recording holds nothing of the request, and it still matches for somebody with another key.
 */
final class PageRequest {
  private final Request request;
  private final byte[] body;

  final PageKeys keys;

  PageRequest(Request request, byte[] body, Secrets known) {
    this.request = request;
    this.body = body;
    this.keys = new PageKeys(request, new String(body, ISO_8859_1), known);
  }

  /** Leaves out only what is certainly a key. */
  String digest() {
    return digestOf(words((name, value) -> PageKeys.isKeyByName(name)));
  }

  /** Also leaves out what looks like one. */
  String forAnyKey() {
    return digestOf(words(PageKeys::isKey));
  }

  /** Also leaves out times and ids. */
  String likeness() {
    return digestOf("like " + Unsteady.withoutDatesAndIds(words(PageKeys::isKey)));
  }

  /** Of its method and address alone. */
  String place() {
    return digestOf("any " + keys.maskKnown(address()));
  }

  /** The digests of the same request, the best first. A reader's key may be as short as "x". */
  List<String> wanted() {
    return List.of(
        digest(), forAnyKey(), digestOf(words((name, value) -> PageKeys.mayBeKey(name))), place());
  }

  String shown() {
    return Texts.cutEnd(
        keys.maskAll(words(PageKeys::isKey)).replace("\n{}", "").replace('\n', ' ').strip(), 300);
  }

  static String digestOf(String text) {
    return Hashes.sha256(text).substring(0, 20);
  }

  private String address() {
    return request.method()
        + " "
        + request.url().newBuilder().username("").password("").query(null).build();
  }

  private String words(BiPredicate<String, String> isKey) {
    String kind = Objects.requireNonNullElse(request.header("Content-Type"), "");
    JsonNode json = Json.parseOrMissing(new String(body, UTF_8));
    String content = new String(body, ISO_8859_1);
    if (json.isContainerNode()) {
      content = withoutKeys("", json, isKey).toString();
    } else if (kind.startsWith("application/x-www-form-urlencoded")) {
      content = fields(request.url().newBuilder().encodedQuery(content).build(), isKey);
    } else if (kind.contains("boundary=")) {
      content = content.replace(kind.replaceFirst(".*boundary=\"?([^\";]+).*", "$1"), "");
    }
    return keys.maskKnown(String.join("\n", address(), fields(request.url(), isKey), content));
  }

  private String fields(HttpUrl url, BiPredicate<String, String> isKey) {
    ObjectNode fields = Json.object();
    for (String name : url.queryParameterNames()) {
      url.queryParameterValues(name).forEach(fields.putArray(name)::add);
    }
    return withoutKeys("", fields, isKey).toString();
  }

  /** Fields are sorted too, since their order means nothing. */
  private JsonNode withoutKeys(String name, JsonNode value, BiPredicate<String, String> isKey) {
    if (value.isObject()) {
      ObjectNode fields = Json.object();
      value
          .propertyStream()
          .map(Map.Entry::getKey)
          .sorted()
          .forEach(field -> fields.set(field, withoutKeys(field, value.path(field), isKey)));
      return fields;
    }
    if (value.isArray()) {
      return Json.array()
          .addAll(value.valueStream().map(each -> withoutKeys(name, each, isKey)).toList());
    }
    return value.isTextual() && isKey.test(name, value.asText())
        ? TextNode.valueOf(Secrets.MASK)
        : value;
  }
}
