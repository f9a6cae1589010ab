package dev.iagent.tool.interpreters;

import dev.iagent.util.net.Network;
import dev.iagent.util.net.ProxyServer;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import okhttp3.HttpUrl;
import org.eclipse.aether.DefaultRepositorySystemSession;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.repository.Authentication;
import org.eclipse.aether.repository.AuthenticationContext;
import org.eclipse.aether.repository.AuthenticationDigest;
import org.eclipse.aether.repository.Proxy;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.util.repository.AuthenticationBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Gives Maven's resolver the user's proxy and certificates, since it reads no variable. A proxy in
 * Maven's own settings comes first.
 */
record MavenNetwork(Network network, RepositorySystemSession own) {
  /** It connects the repositories that libraries name. */
  RepositorySystemSession session() {
    return new DefaultRepositorySystemSession(own)
        .setProxySelector(this::proxy)
        .setAuthenticationSelector(this::authentication);
  }

  RemoteRepository connected(RemoteRepository repository) {
    return new RemoteRepository.Builder(repository)
        .setProxy(proxy(repository))
        .setAuthentication(authentication(repository))
        .build();
  }

  private @Nullable Proxy proxy(RemoteRepository repository) {
    return Optional.ofNullable(own.getProxySelector().getProxy(repository))
        .or(
            () ->
                address(repository)
                    .flatMap(network::proxyFor)
                    // The resolver cannot speak SOCKS.
                    .filter(server -> server.proxy().type() == java.net.Proxy.Type.HTTP)
                    .map(MavenNetwork::asMavens))
        .orElse(null);
  }

  private @Nullable Authentication authentication(RemoteRepository repository) {
    var all =
        new AuthenticationBuilder()
            .addCustom(own.getAuthenticationSelector().getAuthentication(repository));
    address(repository)
        .filter(HttpUrl::isHttps)
        .ifPresent(
            url -> all.addCustom(new Trusting(network.clientFor(url).build().x509TrustManager())));
    return all.build();
  }

  private static Optional<HttpUrl> address(RemoteRepository repository) {
    return Optional.ofNullable(HttpUrl.parse(repository.getUrl()));
  }

  private static Proxy asMavens(ProxyServer server) {
    var login = new AuthenticationBuilder();
    if (server.authorization() != null) {
      byte[] basic =
          Base64.getDecoder().decode(server.authorization().substring("Basic ".length()));
      String[] nameAndPassword = new String(basic, StandardCharsets.UTF_8).split(":", 2);
      login.addUsername(nameAndPassword[0]).addPassword(nameAndPassword[1]);
    }
    var address = (InetSocketAddress) server.proxy().address();
    return new Proxy(Proxy.TYPE_HTTP, address.getHostString(), address.getPort(), login.build());
  }

  /** The resolver asks a repository's authentication for its TLS settings too. */
  private record Trusting(TrustManager trust) implements Authentication {
    @Override
    public void fill(AuthenticationContext context, String key, Map<String, String> data) {
      try {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, new TrustManager[] {trust}, null);
        context.put(AuthenticationContext.SSL_CONTEXT, tls);
      } catch (GeneralSecurityException e) {
        throw new IllegalStateException("This Java cannot set up TLS.", e);
      }
    }

    @Override
    public void digest(AuthenticationDigest digest) {}
  }
}
