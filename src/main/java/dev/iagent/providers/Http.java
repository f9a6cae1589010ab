package dev.iagent.providers;

import dev.iagent.core.Cancellation;
import java.io.IOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import okhttp3.Call;
import okhttp3.ConnectionSpec;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;

/** Posts JSON in such a way that an interrupt ends the wait at any stage. */
final class Http {
  /** A local model can take minutes over a long prompt before it sends a byte. */
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(10);

  private static final MediaType JSON = MediaType.get("application/json");
  // One for each scheme, so that a local model does not wait while certificates are loaded.
  private static final Map<Boolean, OkHttpClient> CLIENTS = new ConcurrentHashMap<>();
  // A session has few, and parsing one at every step shows in a profile.
  private static final Map<String, HttpUrl> ADDRESSES = new ConcurrentHashMap<>();
  private static final ExecutorService SENDERS =
      Executors.newCachedThreadPool(
          task -> {
            var thread = new Thread(task, "model-request");
            thread.setDaemon(true);
            return thread;
          });

  interface Handler<T> {
    T handle(Response response) throws IOException;
  }

  private Http() {}

  static <T> T post(
      String url,
      Map<String, String> headers,
      Buffer body,
      Cancellation cancellation,
      Handler<T> handler)
      throws IOException {
    cancellation.throwIfCancelled();
    Request request = request(url, headers, body);
    Call call = CLIENTS.computeIfAbsent(request.isHttps(), Http::client).newCall(request);
    var answer = new CompletableFuture<Response>();
    Runnable stop =
        () -> {
          call.cancel();
          answer.completeExceptionally(new IOException("cancelled"));
        };
    try (var unused = cancellation.onCancel(stop)) {
      // On a thread of its own, because looking up a host name cannot be cancelled.
      SENDERS.execute(() -> send(call, answer));
      try (Response response = answer.join()) {
        return handler.handle(response);
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }

  private static OkHttpClient client(boolean https) {
    return new OkHttpClient.Builder()
        .connectionSpecs(List.of(https ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT))
        .readTimeout(LONGEST_SILENCE)
        .writeTimeout(LONGEST_SILENCE)
        .followRedirects(false) // A redirect would take the key along to another server.
        .addNetworkInterceptor(Http::sendWithoutDelay)
        .build();
  }

  private static Request request(String url, Map<String, String> headers, Buffer body)
      throws IOException {
    HttpUrl address = ADDRESSES.computeIfAbsent(url, HttpUrl::parse);
    if (address == null) {
      throw new UnknownHostException();
    }
    return new Request.Builder()
        .url(address)
        .headers(Headers.of(headers))
        .header("User-Agent", "iagent")
        .post(RequestBody.create(body.snapshot(), JSON))
        .build();
  }

  // Else the end of a request waits, often 40 ms, until the server has acknowledged its start.
  private static Response sendWithoutDelay(Interceptor.Chain chain) throws IOException {
    Objects.requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
    return chain.proceed(chain.request());
  }

  private static void send(Call call, CompletableFuture<Response> answer) {
    try {
      Response response = call.execute();
      if (!answer.complete(response)) {
        response.close();
      }
    } catch (IOException | RuntimeException e) {
      answer.completeExceptionally(e);
    }
  }
}
