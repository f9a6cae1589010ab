package dev.iagent.model.local;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.Sender;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import okhttp3.Call;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** Reads files from Hugging Face, or from a mirror of it. */
final class Hub {
  static final String VARIABLE = "HF_ENDPOINT";
  static final String USUAL = "https://huggingface.co";

  private static final int MAX_REDIRECTS = 10;
  private static final Duration MAX_SILENCE = Duration.ofMinutes(1);

  private final Network network;
  private final HttpUrl address;

  /**
   * What the hub says of a file.
   *
   * @param version changes when the file does
   */
  record Facts(long size, String version, Optional<String> sha256) {}

  interface Handler<T> {
    /** {@code steps} has the headers of each redirect, and then the response's own. */
    T handle(Response response, List<Headers> steps) throws IOException;
  }

  Hub(String address, Network network) {
    HttpUrl parsed = HttpUrl.parse(address.strip());
    if (parsed == null) {
      throw new IagentException(
          VARIABLE + " is not a web address.", "Give one such as https://hf-mirror.com.");
    }
    this.address = parsed;
    this.network = network;
  }

  String host() {
    return address.host();
  }

  Facts describe(String path, Cancellation cancellation) throws IOException {
    return get(path, "0-0", cancellation, Hub::facts);
  }

  /** Asks for a range of a file's bytes. A mirror may send all of them instead. */
  <T> T get(String path, String range, Cancellation cancellation, Handler<T> handler)
      throws IOException {
    String inMainBranch = path.replaceFirst("^[^/]+/[^/]+/", "$0resolve/main/");
    HttpUrl url = address.newBuilder().addPathSegments(inMainBranch).build();
    var steps = new ArrayList<Headers>();
    while (steps.size() <= MAX_REDIRECTS) {
      OkHttpClient client = network.clientFor(url).readTimeout(MAX_SILENCE).build();
      Call call =
          client.newCall(new Request.Builder().url(url).header("Range", "bytes=" + range).build());
      try (var unused = cancellation.onCancel(call::cancel);
          Response response = Sender.open(call, cancellation)) {
        steps.add(response.headers());
        if (response.isSuccessful()) {
          return handler.handle(response, steps);
        }
        url = response.isRedirect() ? url.resolve(header(response, "Location")) : null;
        if (url == null) {
          throw refusal(path, response.code());
        }
      }
    }
    throw new IOException("it redirects without end");
  }

  private static Facts facts(Response response, List<Headers> steps) throws IOException {
    String size =
        response.code() == HttpURLConnection.HTTP_PARTIAL
            ? header(response, "Content-Range").replaceFirst(".*/", "")
            : header(response, "Content-Length");
    if (!size.matches("\\d{1,15}")) {
      throw new IOException("it did not say how large the file is");
    }
    // The hub gives the checksum as it redirects to its store, whose ETag is some other hash.
    Optional<String> sha256 =
        steps.stream()
            .flatMap(step -> step.values("X-Linked-ETag").stream())
            .map(tag -> tag.replace("\"", ""))
            .filter(tag -> tag.matches("[0-9a-f]{64}"))
            .findFirst();
    String version = size + " " + sha256.orElse(header(response, "ETag"));
    return new Facts(Long.parseLong(size), version, sha256);
  }

  private static String header(Response response, String name) {
    return Objects.requireNonNullElse(response.header(name), "");
  }

  private IagentException refusal(String path, int status) {
    // The hub answers 401 for a repository that does not exist, too.
    boolean unavailable = status == 401 || status == 403 || status == 404;
    return new IagentException(
        "%s answered HTTP %s for %s.".formatted(host(), status, path),
        unavailable
            ? "Check the name and HF_ENDPOINT, or download it yourself and run %model local FILE."
            : "Try again later, or set HF_ENDPOINT to a mirror.");
  }
}
