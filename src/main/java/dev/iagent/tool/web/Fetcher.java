package dev.iagent.tool.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Stopwatch;
import dev.iagent.util.Text;
import dev.iagent.util.Version;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.NetworkFailure;
import dev.iagent.util.net.ProxyServer;
import dev.iagent.util.net.RetryAfter;
import dev.iagent.util.net.Sender;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Makes the requests of one tool call, within limits of time and size. It follows no redirect. */
final class Fetcher {
  static final int MAX_BYTES = 10_000_000;
  private static final Duration MAX_TIME = Duration.ofSeconds(30);

  private final Network network;
  private final @Nullable AddressGuard guard;
  private final Duration time;
  private final Stopwatch stopwatch = new Stopwatch();

  Fetcher(Network network, @Nullable AddressGuard guard, Duration time) {
    this.network = network;
    this.guard = guard;
    this.time = time;
  }

  /** With no {@code guard}, it may connect to any address. */
  Fetcher(Network network, @Nullable AddressGuard guard) {
    this(network, guard, MAX_TIME);
  }

  /** An address that the user set, with a path added. */
  static HttpUrl.Builder under(String base, String path, String setting) {
    HttpUrl url = HttpUrl.parse(base.strip());
    if (url == null) {
      throw new IagentException(
          "{0} is not a web address.",
          "Set it to one that starts with http:// or https://.", setting);
    }
    return url.newBuilder().addPathSegments(path);
  }

  /** The object that an answer holds; an empty one if it holds anything else. */
  static JsonNode json(Response answer) throws IOException {
    return Json.parseObject(answer.body().string()).orElseGet(Json::object);
  }

  /**
   * Waits and asks once more if the server says when to, and there is time for that. The body is in
   * memory, and is one byte longer than {@link #MAX_BYTES} if there was more.
   */
  Response send(Request.Builder builder, Cancellation cancellation) {
    Request request = builder.build();
    if (request.header("User-Agent") == null) {
      request = builder.header("User-Agent", userAgent("Jupyter kernel for AI agents")).build();
    }
    Response answer = sendOnce(request, cancellation);
    Optional<Duration> wait =
        RetryAfter.in(answer.headers())
            .filter(asked -> answer.code() == 429 && asked.compareTo(time.dividedBy(2)) <= 0);
    wait.ifPresent(cancellation::sleep);
    return wait.isPresent() ? sendOnce(request, cancellation) : answer;
  }

  static String userAgent(String comment) {
    return "iagent/" + Version.NUMBER + " (" + comment.replaceAll("[^ -~]|[()]", "") + ")";
  }

  private Response sendOnce(Request request, Cancellation cancellation) {
    try {
      return Sender.send(client(request.url()).newCall(request), cancellation, Fetcher::read);
    } catch (IOException | RuntimeException e) {
      cancellation.throwIfCancelled();
      throw explain(e, request.url().host());
    }
  }

  private OkHttpClient client(HttpUrl url) throws InterruptedIOException {
    long left = time.minus(stopwatch.elapsed()).toMillis();
    if (left <= 0) {
      throw new InterruptedIOException();
    }
    OkHttpClient.Builder client =
        network.clientFor(url).readTimeout(MAX_TIME).callTimeout(left, TimeUnit.MILLISECONDS);
    if (guard != null) {
      addGuard(guard, network.proxyFor(url), client);
    }
    return client.build();
  }

  private static void addGuard(
      AddressGuard guard, Optional<ProxyServer> proxy, OkHttpClient.Builder client) {
    // Within the call, as it may look up a name; and first, or its refusal is blamed on the proxy.
    Interceptor check =
        chain -> {
          guard.check(chain.request().url());
          if (proxy.isPresent()) {
            guard.checkForProxy(chain.request().url(), proxy.get());
          }
          return chain.proceed(chain.request());
        };
    client.interceptors().add(0, check);
    if (proxy.isEmpty()) {
      // The guard would not see a connection kept from another call.
      client
          .proxy(Proxy.NO_PROXY)
          .socketFactory(guard)
          .connectionPool(new ConnectionPool(0, 1, TimeUnit.SECONDS));
    }
  }

  private static Response read(Response response) throws IOException {
    return response.newBuilder().body(response.peekBody(MAX_BYTES + 1)).build();
  }

  // The cause's own message is left out: it can quote the server, which can quote a key.
  private IagentException explain(Throwable cause, String host) {
    if (cause instanceof IagentException explained) {
      return explained;
    }
    if (cause instanceof NetworkFailure failure) {
      return failure.explained();
    }
    if (cause instanceof AddressGuard.Refused) {
      return new IagentException(
          "{0} is refused, because it is a private address or does not lead to a public one.",
          "The user can turn on the setting allow_private_urls.", host);
    }
    Text problem = Text.of("The connection to {0} failed.", host);
    if (cause instanceof InterruptedIOException) {
      problem = Text.of("{0} took too long to answer.", host);
    } else if (cause instanceof UnknownHostException) {
      problem = Text.of("No server called {0} was found.", host);
    } else if (cause instanceof SSLException) {
      problem = Text.of("No secure connection to {0} could be made.", host);
    }
    return new IagentException(
        problem, Text.of("Check the address and the network, or try again later."));
  }
}
