package dev.iagent.util.net;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Sets up HTTP clients by the variables that Python's follow. It reads them anew each time. */
public final class Network {
  private final Function<String, Optional<String>> variables;
  private final Function<String, Path> files;

  private @Nullable OkHttpClient plain;
  private @Nullable OkHttpClient secure;
  private @Nullable Certificates trusted;

  /**
   * Opens nothing yet.
   *
   * @param variables looks up a variable by its name in capitals
   * @param files finds a file that the user names
   */
  public Network(Function<String, Optional<String>> variables, Function<String, Path> files) {

    this.variables = name -> variables.apply(name).map(String::strip).filter(v -> !v.isEmpty());
    this.files = files;
  }

  /**
   * A client for this address alone. It follows no redirect, as the next address may need another
   * proxy, and must not be sent this one's key. Its calls throw {@link NetworkFailure} where the
   * proxy or a certificate may be at fault.
   *
   * @throws IagentException if the variable that names the proxy is unusable
   */
  public OkHttpClient.Builder clientFor(HttpUrl url) {
    Optional<ProxyServer> proxy = proxyFor(url);
    Certificates certificates = Certificates.named(variables, files);
    OkHttpClient.Builder client =
        (url.isHttps() ? secure(certificates) : plain())
            .newBuilder()
            .proxy(proxy.map(ProxyServer::proxy).orElse(Proxy.NO_PROXY))
            .addInterceptor(chain -> send(chain, proxy, certificates));
    proxy.ifPresent(client::proxyAuthenticator);
    return client;
  }

  /** Empty if the address is reached directly. */
  public Optional<ProxyServer> proxyFor(HttpUrl url) {
    return new ProxyChoice(variables).proxyFor(url);
  }

  /**
   * A bare connection to an address's host and port, through its proxy if it has one.
   *
   * @throws NetworkFailure where the proxy may be at fault
   */
  public Socket connect(HttpUrl url) throws IOException {
    ProxyServer proxy = proxyFor(url).orElse(null);
    try {
      return proxy == null ? Sockets.open(url.host(), url.port()) : proxy.tunnelTo(url);
    } catch (IOException e) {
      throw proxy == null || e instanceof NetworkFailure ? e : proxy.explain(e, url.host());
    }
  }

  /** The certificate authorities that Java, the system or the user trusts. */
  public List<Certificate> authorities() {
    try {
      return Certificates.named(variables, files).withOthers(variables).withJavas();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java cannot set up TLS.", e);
    }
  }

  public static boolean isThisComputer(HttpUrl url) {
    return url.host().matches("(.*\\.)?localhost|127(\\.\\d+){3}|::1");
  }

  private static Response send(
      Interceptor.Chain chain, Optional<ProxyServer> proxy, Certificates certificates)
      throws IOException {
    try {
      return chain.proceed(proxy.map(via -> via.signed(chain.request())).orElse(chain.request()));
    } catch (IOException e) {
      throw explain(e, chain.request().url(), proxy, certificates);
    }
  }

  // Apart from the secure one, so that a local model does not wait while certificates are loaded.
  // A Lazy would load OkHttp as the kernel starts.
  private synchronized OkHttpClient plain() {
    if (plain == null) {
      plain =
          new OkHttpClient.Builder()
              .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
              .followRedirects(false)
              .build();
    }
    return plain;
  }

  private synchronized OkHttpClient secure(Certificates certificates) {
    if (secure == null || !certificates.equals(trusted)) {
      var client = plain().newBuilder().connectionSpecs(List.of(ConnectionSpec.MODERN_TLS));
      certificates.addTo(client);
      secure = client.build();
      trusted = certificates;
    }
    return secure;
  }

  /** The exception to throw for {@code e}, which is itself if neither had a part in it. */
  private static IOException explain(
      IOException e, HttpUrl url, Optional<ProxyServer> proxy, Certificates certificates) {
    if (e instanceof NetworkFailure) {
      return e;
    }
    if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
        .anyMatch(CertificateException.class::isInstance)) {
      Text server =
          proxy
              .map(via -> Text.of("{0}, reached through the proxy {1},", url.host(), via.text()))
              .orElse(Text.verbatim(url.host()));
      Text problem = Text.of("The certificate of {0} is not trusted or is out of date.", server);
      return new NetworkFailure(problem, certificates.remedy(), /* mayPass= */ false);
    }
    return proxy.isPresent() ? proxy.get().explain(e, url.host()) : e;
  }
}
