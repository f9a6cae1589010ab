package dev.iagent.tool.interpreters.jshell;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;

/** Makes the gateway the proxy of this JVM's HTTP clients, which read no variable for that. */
final class GatewayProxy extends ProxySelector {
  private final ProxySelector usual =
      Objects.requireNonNullElse(ProxySelector.getDefault(), ProxySelector.of(null));
  final InetSocketAddress relay;
  private volatile Fields variables = new Fields(Map.of());

  GatewayProxy(InetSocketAddress relay) {
    this.relay = relay;
  }

  /**
   * Applies these proxy and certificate variables, as clients in other languages do by themselves.
   */
  void follow(Fields given) throws IOException, GeneralSecurityException {
    if (given.has("SSL_CERT_FILE")
        && !given.text("SSL_CERT_FILE").equals(variables.text("SSL_CERT_FILE"))) {
      trust(Path.of(given.text("SSL_CERT_FILE")));
      ProxySelector.setDefault(this);
    }
    variables = given;
  }

  @Override
  public List<Proxy> select(URI address) {
    // A plain socket asks too, and so does each client's connection to the proxy.
    if (!variables.has("HTTPS_PROXY") || !address.getScheme().matches("(?i)https?")) {
      return usual.select(address);
    }
    return List.of(isSpared(address) ? Proxy.NO_PROXY : new Proxy(Proxy.Type.HTTP, relay));
  }

  @Override
  public void connectFailed(URI address, SocketAddress proxy, IOException failure) {}

  /** A server that the code runs must get its requests on replay too. */
  private boolean isSpared(URI address) {
    return String.valueOf(address.getHost()).matches("(?i)localhost|127\\.0\\.0\\.1|\\[?::1]?")
        && (!variables.text("NO_PROXY").isEmpty()
            || address.getPort() == relay.getPort()
            || OwnSockets.now().listenOn(address.getPort()));
  }

  private static void trust(Path pem) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(pem))) {
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("authority-" + store.size(), each);
      }
    }
    // OkHttp and Netty load the store that this property names, for each new client.
    Path file = Path.of(pem + ".jks");
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, new char[0]);
    }
    System.setProperty("javax.net.ssl.trustStore", file.toString());
    System.setProperty("javax.net.ssl.trustStoreType", "JKS");
    System.clearProperty("javax.net.ssl.trustStorePassword");
    // The JDK's own clients share a context, which may have been made already.
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, null, null);
    SSLContext.setDefault(tls);
    HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
  }
}
