package dev.iagent.model.local;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.Sender;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** One file at a site, or at a mirror of it. */
final class RemoteFile {
  private static final int MAX_REDIRECTS = 10;
  private static final Duration MAX_SILENCE = Duration.ofMinutes(1);

  private final Network network;
  private final Site site;
  private final HttpUrl address;
  private final String path;
  private Optional<String> sha256;

  /**
   * What the site says of a file.
   *
   * @param version changes when the file does
   */
  record Facts(long size, String version, Optional<String> sha256) {}

  /** With no {@code sha256} of ours, the site's own is taken. */
  RemoteFile(Site site, HttpUrl address, String path, Optional<String> sha256, Network network) {
    this.site = site;
    this.address = address;
    this.path = path;
    this.sha256 = sha256;
    this.network = network;
  }

  String host() {
    return address.host();
  }

  Facts describe(Cancellation cancellation) throws IOException {
    return get("0-0", cancellation, this::facts);
  }

  /** Asks for a range of a file's bytes. A mirror may send all of them instead. */
  <T> T get(String range, Cancellation cancellation, Sender.Handler<T> handler) throws IOException {
    HttpUrl url = address.newBuilder().addPathSegments(path).build();
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      OkHttpClient client = network.clientFor(url).readTimeout(MAX_SILENCE).build();
      Call call =
          client.newCall(new Request.Builder().url(url).header("Range", "bytes=" + range).build());
      try (var unused = cancellation.onCancel(call::cancel);
          Response response = Sender.open(call, cancellation)) {
        // The hub gives the checksum as it redirects to its store, whose ETag is some other hash.
        String tag = response.header("X-Linked-ETag", "").replace("\"", "");
        sha256 = sha256.or(() -> Optional.of(tag).filter(hex -> hex.matches("[0-9a-f]{64}")));
        if (response.isSuccessful()) {
          return handler.handle(response);
        }
        url = response.isRedirect() ? url.resolve(response.header("Location", "")) : null;
        if (url == null) {
          throw refusal(response.code());
        }
      }
    }
    throw failure(Text.of("it redirects without end"));
  }

  private Facts facts(Response response) {
    String size =
        response.code() == HttpURLConnection.HTTP_PARTIAL
            ? response.header("Content-Range", "").replaceFirst(".*/", "")
            : response.header("Content-Length", "");
    if (!size.matches("\\d{1,15}")) {
      throw failure(Text.of("it did not say how large the file is"));
    }
    String version = size + " " + sha256.orElse(response.header("ETag", ""));
    return new Facts(Long.parseLong(size), version, sha256);
  }

  IagentException failure(Text reason) {
    return new IagentException(
        Text.of("The download from {0} failed: {1}.", host(), reason),
        Text.of("Run the cell again to go on.").then(mirrorAdvice()));
  }

  Text mirrorAdvice() {
    return site == Site.HUB
        ? Text.of("Or set HF_ENDPOINT to a mirror, such as https://hf-mirror.com.")
        : Text.of("Or set {0} to a mirror.", site.variable);
  }

  private IagentException refusal(int status) {
    // The hub answers 401 for a repository that does not exist, too.
    boolean unavailable = status == 401 || status == 403 || status == 404;
    return new IagentException(
        Text.of("{0} answered HTTP {1} for {2}.", host(), status, path),
        unavailable
            ? Text.of(
                "Check the name and HF_ENDPOINT, or download it yourself and run %model local FILE.")
            : Text.of("Try again later.").then(mirrorAdvice()));
  }
}
