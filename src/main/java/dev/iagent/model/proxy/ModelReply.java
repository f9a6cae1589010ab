package dev.iagent.model.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.function.Consumer;
import okhttp3.Headers;

/** Sends the parts of the gateway's answer. A stream has several, and anything else has one. */
final class ModelReply implements Consumer<JsonNode> {
  private final HttpLink link;
  private boolean hasBegun;
  private boolean isStream;

  ModelReply(HttpLink link) {
    this.link = link;
  }

  synchronized boolean hasBegun() {
    return hasBegun;
  }

  @Override
  public synchronized void accept(JsonNode part) {
    try {
      send(
          part.path("status").asInt(),
          part.path("kind").asText(),
          part.path("text").asText().getBytes(UTF_8));
    } catch (IOException e) {
      // The client has gone. The reply is paid for, so it may still be read and recorded.
    }
    hasBegun = true;
  }

  synchronized void end() throws IOException {
    if (isStream) {
      link.sendChunk(new byte[0]);
    }
  }

  private void send(int status, String kind, byte[] bytes) throws IOException {
    // The kernel has retried already.
    Headers headers = Headers.of("Content-Type", kind, "X-Should-Retry", "false");
    isStream = kind.equals("text/event-stream");
    if (!isStream) {
      link.send(status, status == 200 ? "OK" : "Error", headers, bytes);
      return;
    }
    if (!hasBegun) {
      link.start(status, "OK", headers.newBuilder().add("Transfer-Encoding: chunked").build());
    }
    link.sendChunk(bytes);
  }
}
