package dev.iagent.util.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The choice of a proxy, which sends nothing. test_network.py makes the connections. */
class NetworkTest {
  private static Optional<ProxyServer> proxy(String url, Map<String, String> variables) {
    return new Network(name -> Optional.ofNullable(variables.get(name)), Path::of)
        .proxyFor(HttpUrl.get(url));
  }

  @Test
  void theSchemesOwnVariableComesFirst() {
    var set = Map.of("HTTPS_PROXY", "a.test:1", "HTTP_PROXY", " ", "ALL_PROXY", "socks5h://[::1]");
    assertThat(proxy("https://x.test", set)).get().hasToString("a.test:1 (from HTTPS_PROXY)");
    assertThat(proxy("http://my_box", set)).get().hasToString("[::1]:1080 (from ALL_PROXY)");
    assertThat(proxy("http://my_box", Map.of())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          http://localhost:1     | x                   | true
          http://127.0.0.9       | x                   | true
          http://[::1]           | x                   | true
          http://a.test          | *                   | true
          http://b.a.test        | x, .A.test          | true
          http://a.test          | *.a.test            | true
          http://b.a.test        | a.test              | true
          http://ba.test         | a.test              | false
          http://a.test          | ,,.                 | false
          http://a.test:8        | a.test:8            | true
          http://a.test:9        | a.test:8            | false
          http://192.0.2.7       | 192.0.2.0/24        | true
          http://192.0.2.7       | 192.0.2.8/29 2.7    | false
          http://192.0.2.7:8     | 192.0.2.7:8         | true
          http://[2001:db8::1]   | 2001:db8::/32       | true
          http://[2001:db8::1]:8 | [2001:db8:0::1]:8   | true
          """)
  void whatGoesDirect(String url, String exempt, boolean direct) {
    var set = Map.of("ALL_PROXY", "http://p.test:1", "NO_PROXY", exempt);
    assertThat(proxy(url, set).isEmpty()).isEqualTo(direct);
  }

  @ParameterizedTest
  @CsvSource({"p%40ss, p@ss", "p@s:s, p@s:s", "a+b/c#, a+b/c#", "100%, 100%"})
  void aPasswordIsTakenEncodedOrNot(String typed, String meant) {
    ProxyServer proxy = ProxyServer.parse("HTTP_PROXY", "http://me:" + typed + "@p.test:1/");
    assertThat(proxy.authorization()).isEqualTo(Credentials.basic("me", meant));
    assertThat(proxy).hasToString("p.test:1 (from HTTP_PROXY)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"http://me:pw1@", "me:pw1@p:x", "https://me:pw1@p:1", "socks5://me:pw1@p:1"})
  void anUnusableProxyIsRefusedWithoutEcho(String value) {
    assertThatThrownBy(() -> proxy("https://x.test", Map.of("HTTPS_PROXY", value)))
        .hasMessageStartingWith("HTTPS_PROXY ")
        .hasMessageNotContaining("pw1");
  }
}
