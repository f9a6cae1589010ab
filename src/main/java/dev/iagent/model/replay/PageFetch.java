package dev.iagent.model.replay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** One request of some code's: finds its page in a recording, or writes it there. */
public final class PageFetch {
  public static final int MAX_BYTES = 10_000_000;
  private static final Map<String, String> HEADER_BY_FIELD =
      new TreeMap<>(Map.of("kind", "Content-Type", "location", "Location", "link", "Link"));

  /** A response. Of its headers, a recording keeps only the type and where it leads. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Page(int status, Headers headers, byte[] body) {}

  private final RecordedWeb web;
  private final HttpUrl url;
  private final PageRequest request;
  private final boolean onlyReads;

  public PageFetch(RecordedWeb web, Request asked, byte[] body) {
    this.web = web;
    this.url = asked.url();
    this.request = new PageRequest(asked, body, web.secrets());
    this.onlyReads = asked.method().equals("GET");
  }

  /**
   * Empty if its server is to be asked.
   *
   * @throws IagentException if the recording should have had it
   */
  public Optional<Page> recorded(boolean isOnline, Consumer<Text> notice) {
    Optional<JsonNode> line = web.find(request.wanted());
    // A server on this computer may be the program's own, on another port each time.
    if (line.isEmpty() && !(isOnline && Network.isThisComputer(url))) {
      line =
          web.served()
              .flatMap(from -> from.nearestPage(request.likeness(), request.place(), isOnline));
      if (line.isPresent()) {
        notice.accept(Text.of("This page was recorded for another query: {0}.", request.shown()));
      } else {
        web.requireLive(request.shown(), isOnline);
      }
    }
    return line.filter(found -> !found.has("too_large")).map(PageFetch::read);
  }

  public void keep(Page page) {
    ObjectNode line = line().put("status", page.status());
    String bytes = new String(page.body(), ISO_8859_1);
    request.keys.learn(page.headers());
    request.keys.learnBody(bytes);
    HEADER_BY_FIELD.forEach(
        (field, header) ->
            Optional.ofNullable(page.headers().get(header))
                .ifPresent(value -> line.put(field, request.keys.maskAll(value))));
    byte[] body = request.keys.maskAll(bytes).getBytes(ISO_8859_1);
    String text = new String(body, UTF_8);
    if (Arrays.equals(text.getBytes(UTF_8), body)) {
      line.put("text", text);
    } else {
      line.put("base64", Base64.getEncoder().encodeToString(body));
    }
    // An empty answer means that the request was only a report, such as telemetry. Any query may
    // match it.
    if (!onlyReads
        && page.status() / 100 == 2
        && text.strip().matches(page.status() == 202 ? "|\\{}" : "")) {
      line.put("for_any_query", true);
    }
    web.keep(line, page.status() < 400);
  }

  /** Notes that it is a download, which a replay lets through. */
  public void keepAsTooLarge() {
    web.keep(line().put("too_large", true), /* isWorthAdding= */ true);
  }

  private ObjectNode line() {
    ObjectNode line =
        Json.object().put("type", "page").put("host", url.host()).put("of", request.digest());
    if (!request.forAnyKey().equals(request.digest())) {
      line.put("any_key", request.forAnyKey());
    }
    return line.put("like", request.likeness()).put("at", request.place());
  }

  private static Page read(JsonNode line) {
    var headers = new Headers.Builder();
    HEADER_BY_FIELD.forEach(
        (field, header) -> {
          if (line.has(field)) {
            headers.addUnsafeNonAscii(
                header,
                line.path(field)
                    .asText()
                    .replace(Secrets.MASK, Credentials.STAND_IN)
                    .replaceAll("\\s", " "));
          }
        });
    byte[] body =
        line.has("base64")
            ? Base64.getMimeDecoder().decode(line.path("base64").asText())
            : line.path("text").asText().getBytes(UTF_8);
    return new Page(line.path("status").asInt(200), headers.build(), body);
  }
}
