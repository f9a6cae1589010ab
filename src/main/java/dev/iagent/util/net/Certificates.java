package dev.iagent.util.net;

import dev.iagent.util.Text;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The files of certificates that the user trusts besides Java's own. One that cannot be read is
 * passed over until a server is distrusted, since old environments leave such variables behind.
 */
record Certificates(List<Bundle> bundles) {
  private static final List<String> VARIABLES = List.of("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE");
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]++-----END CERTIFICATE-----");

  /** {@code changed} makes an edited file count as another. */
  record Bundle(String variable, Path file, long changed) {
    List<Certificate> read() {
      try {
        String text =
            Files.isRegularFile(file) ? Files.readString(file, StandardCharsets.ISO_8859_1) : "";
        return PEM.matcher(text).results().flatMap(pem -> parse(pem.group())).toList();
      } catch (IOException e) {
        return List.of();
      }
    }
  }

  static Certificates named(
      Function<String, Optional<String>> variables, Function<String, Path> files) {
    var bundles = new ArrayList<Bundle>();
    for (String variable : VARIABLES) {
      variables
          .apply(variable)
          .map(files)
          .ifPresent(file -> bundles.add(new Bundle(variable, file, file.toFile().lastModified())));
    }
    return new Certificates(bundles);
  }

  void addTo(OkHttpClient.Builder client) {
    if (bundles.isEmpty()) {
      return;
    }
    try {
      List<Certificate> roots = withJavas();
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (int i = 0; i < roots.size(); i++) {
        store.setCertificateEntry("root" + i, roots.get(i));
      }
      X509TrustManager trust = trustIn(store);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, new TrustManager[] {trust}, null);
      client.sslSocketFactory(tls.getSocketFactory(), trust);
    } catch (GeneralSecurityException | IOException e) {
      throw new IllegalStateException("This Java cannot set up TLS.", e);
    }
  }

  List<Certificate> withJavas() throws GeneralSecurityException {
    return Stream.concat(
            Stream.of(trustIn(null).getAcceptedIssuers()),
            bundles.stream().flatMap(bundle -> bundle.read().stream()))
        .distinct()
        .toList();
  }

  /** With the files that other programs than Java and Python trust. */
  Certificates withOthers(Function<String, Optional<String>> variables) {
    Stream<String> named =
        Stream.of("CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS")
            .flatMap(name -> variables.apply(name).stream());
    Stream<String> systems =
        Stream.of("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt");
    Stream<Bundle> others =
        Stream.concat(named, systems).map(file -> new Bundle("", Path.of(file), 0));
    return new Certificates(Stream.concat(bundles.stream(), others).toList());
  }

  /** What to do about a server whose certificate is not trusted. */
  Text remedy() {
    for (Bundle bundle : bundles) {
      if (bundle.read().isEmpty()) {
        return Text.of(
            "Correct {0}: no PEM certificate could be read from {1}.",
            bundle.variable(), bundle.file());
      }
    }
    return Text.of(
        "If the server or your network has its own certificate authority, set SSL_CERT_FILE to"
            + " a PEM file that holds its certificate.");
  }

  /** Java's own roots, if {@code store} is null. */
  private static X509TrustManager trustIn(@Nullable KeyStore store)
      throws GeneralSecurityException {
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return (X509TrustManager) factory.getTrustManagers()[0];
  }

  // One at a time, so that one which Java cannot read does not spoil a whole bundle.
  private static Stream<Certificate> parse(String pem) {
    try {
      var bytes = new ByteArrayInputStream(pem.getBytes(StandardCharsets.ISO_8859_1));
      return Stream.of(CertificateFactory.getInstance("X.509").generateCertificate(bytes));
    } catch (CertificateException e) {
      return Stream.empty();
    }
  }
}
