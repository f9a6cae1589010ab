package dev.iagent.model.http;

import dev.iagent.util.Cancellation;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.Sender;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/** Sends one run's requests in such a way that an interrupt ends the wait at any stage. */
final class Http {
  /** A local model can take minutes over a long prompt before it sends a byte. */
  private static final Duration MAX_SILENCE = Duration.ofMinutes(10);

  private static final MediaType JSON = MediaType.get("application/json");

  final Network network;
  // A run has few, and setting one up at every step shows in a profile.
  private final Map<HttpUrl, OkHttpClient> clients = new HashMap<>();

  Http(Network network) {
    this.network = network;
  }

  /** Posts JSON; with no body, it gets. */
  <T> T send(
      String url,
      Map<String, String> headers,
      @Nullable Buffer body,
      Cancellation cancellation,
      Sender.Handler<T> handler)
      throws IOException {
    cancellation.throwIfCancelled();
    HttpUrl target = HttpUrl.parse(url);
    if (target == null) {
      throw new UnknownHostException();
    }
    var request = new Request.Builder().url(target).header("User-Agent", "iagent");
    headers.forEach(request::header);
    if (body != null) {
      request.post(RequestBody.create(body.snapshot(), JSON));
    }
    OkHttpClient client = clients.computeIfAbsent(target, this::clientFor);
    return Sender.send(client.newCall(request.build()), cancellation, handler);
  }

  private OkHttpClient clientFor(HttpUrl url) {
    return network
        .clientFor(url)
        .readTimeout(MAX_SILENCE)
        .writeTimeout(MAX_SILENCE)
        .addNetworkInterceptor(Http::sendWithoutDelay)
        .build();
  }

  // Else the end of a request waits, often 40 ms, until the server has acknowledged its start.
  private static Response sendWithoutDelay(Interceptor.Chain chain) throws IOException {
    Objects.requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
    return chain.proceed(chain.request());
  }
}
