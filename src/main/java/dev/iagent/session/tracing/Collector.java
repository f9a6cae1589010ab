package dev.iagent.session.tracing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.model.http.ModelOptions.ExtraHeaders;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.NetworkFailure;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;

/** A server that takes OTLP over HTTP. One thread at a time may use it. */
final class Collector {
  private static final String PATH = "/v1/traces";
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final int MAX_ANSWER_BYTES = 10_000;
  private static final int UNSUPPORTED_MEDIA_TYPE = 415;

  /** Where it is, and what it wants sent along, as the settings give them. */
  record Address(String endpoint, String headers) {}

  final Address address;
  private final Network network;
  private boolean takesJson = true;

  Collector(Address address, Network network) {
    this.address = address;
    this.network = network;
  }

  /** Throws {@link IagentException} unless it takes them all. */
  void send(JsonNode document) {
    try (Response response = post(document)) {
      if (response.code() == UNSUPPORTED_MEDIA_TYPE && takesJson) {
        takesJson = false;
        send(document);
      } else if (!response.isSuccessful()) {
        throw new IagentException(
            "It answered with HTTP {0}.",
            response.code() == 401 || response.code() == 403
                ? "Give its key in the setting otlp_headers."
                : "Check that otlp_endpoint is its address for OTLP over HTTP.",
            response.code());
      } else if (Json.parseOrMissing(response.peekBody(MAX_ANSWER_BYTES).string())
              .at("/partialSuccess/rejectedSpans")
              .asLong()
          > 0) {
        throw new IagentException("It refused some of the spans.", "Its own log may say why.");
      }
    } catch (NetworkFailure e) {
      throw e.explained();
    } catch (IOException e) {
      throw new IagentException(
          "It did not answer.", "Check that it is running, and takes OTLP over HTTP on that port.");
    }
  }

  private Response post(JsonNode document) throws IOException {
    HttpUrl url = url();
    var request = new Request.Builder().url(url).header("User-Agent", "iagent");
    if (!address.headers.isEmpty()) {
      ExtraHeaders.parse(address.headers).forEach(request::header);
    }
    request.post(
        RequestBody.create(
            takesJson ? ByteString.encodeUtf8(document.toString()) : Protobuf.of(document),
            MediaType.get(takesJson ? "application/json" : "application/x-protobuf")));
    return network.clientFor(url).callTimeout(PATIENCE).build().newCall(request.build()).execute();
  }

  private HttpUrl url() throws UnknownHostException {
    HttpUrl url = HttpUrl.parse(address.endpoint);
    if (url == null) {
      throw new UnknownHostException();
    }
    String path = url.encodedPath().replaceFirst("/+$", "");
    return url.newBuilder().encodedPath(path.endsWith(PATH) ? path : path + PATH).build();
  }
}
