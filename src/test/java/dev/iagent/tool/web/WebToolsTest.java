package dev.iagent.tool.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Tool;
import dev.iagent.tool.Calls;
import dev.iagent.tool.Pdfs;
import dev.iagent.util.Cancellation;
import dev.iagent.util.net.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import okhttp3.Dns;
import okio.Buffer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WebToolsTest {
  private static final String KEY = "key-0123456789";
  private static final String HIT = "{'title':'T','url':'https://t.example/','content':'C'}";

  private final MockWebServer server = new MockWebServer();
  private final Map<String, String> variables = new HashMap<>();
  private final Network clients =
      new Network(name -> Optional.ofNullable(variables.get(name)), Path::of);
  private boolean network = true;
  private boolean allowPrivate = true;
  private String provider = "auto";
  private String base;
  private final Calls tools = new Calls(new WebTools(this::options).all());

  private WebOptions options() {
    return new WebOptions(
        network,
        allowPrivate,
        provider,
        base,
        base + "{language}",
        "老师 teacher@example.org",
        name -> Optional.ofNullable(variables.get(name)),
        clients);
  }

  @BeforeEach
  void start() throws IOException {
    base = start(server);
  }

  private static String start(MockWebServer server) throws IOException {
    server.start(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0);
    return "http://127.0.0.1:" + server.getPort() + "/";
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private void redirect(String to) {
    server.enqueue(new MockResponse.Builder().code(307).addHeader("Location", to).build());
  }

  private void answer(int status, String json) {
    server.enqueue(new MockResponse.Builder().code(status).body(json.replace('\'', '"')).build());
  }

  private String search(int status, String json) throws IOException {
    answer(status, json);
    return tools.text("web_search", "query", "猫 & c++", "max_results", 1);
  }

  private String visit(String type, byte[] body) throws IOException {
    var page = new MockResponse.Builder().addHeader("Content-Type", type);
    server.enqueue(page.body(new Buffer().write(body)).build());
    return tools.text("visit_webpage", "url", base);
  }

  @Test
  void tavilyWorksWithAndWithoutAKey() throws Exception {
    assertThat(search(200, "{'results':[" + HIT + "," + HIT + "]}"))
        .isEqualTo("1. T\nhttps://t.example/\nC");
    RecordedRequest keyless = server.takeRequest();
    assertThat(keyless.getHeaders().get("X-Tavily-Access-Mode")).isEqualTo("keyless");
    assertThat(keyless.getBody().utf8()).isEqualTo("{\"query\":\"猫 & c++\",\"max_results\":1}");
    assertThat(search(429, "{'error':{'message':'Capped'}}")).contains("Capped", "TAVILY_API_KEY");

    variables.putAll(Map.of("TAVILY_API_KEY", KEY, "BRAVE_API_KEY", "other"));
    assertThat(search(401, "{'detail':{'error':'Bad " + KEY + "'}}")).contains("Bad [key hidden]");
    assertThat(search(200, "{'results':[{'title':'" + KEY + "'}]}")).isEqualTo("1. [key hidden]");
    server.takeRequest();
    assertThat(server.takeRequest().getHeaders().get("Authorization")).isEqualTo("Bearer " + KEY);
    assertThat(search(200, "<html>")).contains("no search results");
    variables.put("TAVILY_API_KEY", KEY + "\n1");
    assertThat(search(200, "{}")).contains("no key has").doesNotContain(KEY);
  }

  @Test
  void braveIsChosenByItsKeyWhichFollowsNoRedirect() throws Exception {
    variables.put("BRAVE_API_KEY", KEY);
    assertThat(search(200, "{'web':{'results':[{'title':'T','url':'u','description':'a&amp;b'}]}}"))
        .isEqualTo("1. T\nu\na&b");
    RecordedRequest request = server.takeRequest();
    assertThat(request.getTarget()).startsWith("/res/v1/web/search?");
    assertThat(request.getUrl().queryParameter("q")).isEqualTo("猫 & c++");
    assertThat(request.getHeaders().get("X-Subscription-Token")).isEqualTo(KEY);
    assertThat(search(200, "{'type':'search'}")).contains("Nothing was found");
    redirect(base + "elsewhere");
    assertThat(search(200, "{}")).contains("follows no redirect");
    assertThat(server.getRequestCount()).isEqualTo(3);
  }

  @Test
  void searxngAndMissingKeys() throws Exception {
    variables.put("SEARXNG_URL", base);
    assertThat(search(200, "{'results':[" + HIT + "]}")).startsWith("1. T");
    assertThat(server.takeRequest().getTarget()).endsWith("&format=json");
    assertThat(search(403, "")).contains("search.formats");
    provider = "brave";
    assertThat(search(200, "{}")).contains("needs BRAVE_API_KEY");
  }

  @Test
  void wikipediaTakesOnlyALanguageCode() throws Exception {
    answer(200, "{'pages':[{'title':'A?','key':'A?','excerpt':'<b>猫</b>科'},{'excerpt':null}]}");
    assertThat(tools.text("wikipedia_search", "topic", "猫", "language", "zh-CN"))
        .startsWith("1. A?\n" + base + "zh/wiki/A%3F\n猫科")
        .doesNotContain("null");
    assertThat(server.takeRequest().getTarget()).startsWith("/zh/w/rest.php/v1/search/page?q=");
    for (String language : List.of("a.example/", "en@x", "en#", "Chinese")) {
      assertThat(tools.text("wikipedia_search", "topic", "x", "language", language))
          .contains("not a language code");
    }
  }

  @Test
  void wikipediaIsToldWhoAsksAndIsWaitedFor() throws Exception {
    server.enqueue(new MockResponse.Builder().code(429).addHeader("Retry-After", "0").build());
    server.enqueue(new MockResponse.Builder().code(429).addHeader("Retry-After", "40").build());
    assertThat(tools.text("wikipedia_search", "topic", "x"))
        .contains("too many requests", "in 40 s");
    assertThat(server.takeRequest().getHeaders().get("User-Agent"))
        .matches("iagent/\\S+ \\( teacher@example.org\\)");
  }

  @Test
  void aPageBecomesHtmlText() throws IOException {
    String html =
        """
        <title>Cats</title><nav>Menu</nav><script>run()</script><h2>All <i>about</i> them</h2>
        <p>See <a href="/b">this</a>.<ol><li><p>One</p><li>Two<ul><li>Inner</ul></ol>
        <table><tr><th>a<th>b<tr><td>1<td>2</table><pre>if x:\n  y</pre>
        """;
    redirect("/moved");
    assertThat(visit("text/html", html.getBytes(UTF_8)))
        .isEqualTo(
            "Cats\n\n## All about them\n\nSee [this]("
                + base
                + "b).\n\n1. One\n\n2. Two\n  - Inner\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```\nif x:\n  y\n```");
    assertThat(visit("text/html", ("<div>".repeat(50_000) + "x").getBytes(UTF_8))).isEqualTo("x");
  }

  @Test
  void otherCharsetsAndKinds() throws IOException {
    Charset gbk = Charset.forName("GBK");
    assertThat(visit("text/html; charset=GBK", "<p>你好".getBytes(gbk))).isEqualTo("你好");
    assertThat(visit("text/html", "<meta charset=gb2312>朱镕".getBytes(gbk))).isEqualTo("朱镕");
    assertThat(visit("text/plain; charset=gbk", "<b>你".getBytes(gbk))).isEqualTo("<b>你");
    assertThat(visit("application/json", "[1]".getBytes(UTF_8))).isEqualTo("[1]");
    assertThat(visit("application/octet-stream", Pdfs.of("你好"))).endsWith("[Page 1 of 1]\n你好");
    assertThat(visit("application/zip", new byte[9])).contains("is application/zip");
    assertThat(visit("text/plain", "x".repeat(11_000_000).getBytes(UTF_8)))
        .hasSizeLessThan(17_000)
        .endsWith("cut here.]");
  }

  @Test
  void refusalsMakeNoRequest() throws IOException {
    assertThat(tools.text("visit_webpage", "url", "file:///a.txt")).contains("http or https");
    allowPrivate = false;
    assertThat(tools.text("visit_webpage", "url", base)).contains("allow_private_urls");
    network = false;
    for (Tool tool : tools.tools()) {
      assertThat(tools.text(tool.spec().name())).contains("setting network is off");
    }
    assertThat(server.getRequestCount()).isZero();
  }

  @Test
  void everyRedirectAndSocketIsJudged() throws IOException {
    var guard = new AddressGuard(target -> target.getPort() == server.getPort(), Dns.SYSTEM);
    try (var other = new MockWebServer();
        var socket = guard.createSocket()) {
      redirect(start(other));
      assertThatThrownBy(() -> WebPage.visit(base, new Fetcher(clients, guard), new Cancellation()))
          .hasMessageContaining("allow_private_urls");
      assertThatThrownBy(() -> socket.connect(other.getSocketAddress()))
          .isInstanceOf(AddressGuard.Refused.class);
      assertThat(server.getRequestCount()).isOne();
      assertThat(other.getRequestCount()).isZero();
    }
    redirect("file:///a.txt");
    assertThat(tools.text("visit_webpage", "url", base)).contains("redirects to what is not");
    IntStream.range(0, 11).forEach(i -> redirect("/"));
    assertThat(tools.text("visit_webpage", "url", base)).contains("more than 10 times");
  }

  @Test
  void theGuardHoldsBehindAProxy() throws Exception {
    InetAddress open = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    InetAddress shut = InetAddress.getByAddress(new byte[] {127, 0, 0, 2});
    var known = Map.of("open.test", List.of(open), "mixed.test", List.of(open, shut));
    Dns names = name -> Optional.ofNullable(known.get(name)).orElseThrow(UnknownHostException::new);
    var guard = new AddressGuard(target -> target.getAddress().equals(open), names);
    variables.put("HTTP_PROXY", base);
    Fetcher fetcher = new Fetcher(clients, guard);

    server.enqueue(
        new MockResponse.Builder().addHeader("Content-Type", "text/plain").body("Hi").build());
    assertThat(WebPage.visit("http://open.test/a", fetcher, new Cancellation()).text())
        .isEqualTo("Hi");
    assertThat(server.takeRequest().getTarget()).isEqualTo("http://open.test/a");

    redirect("http://mixed.test/");
    assertThatThrownBy(() -> WebPage.visit("http://open.test/", fetcher, new Cancellation()))
        .hasMessageStartingWith("mixed.test is refused");
    assertThatThrownBy(() -> WebPage.visit("http://unknown.test/", fetcher, new Cancellation()))
        .hasMessageContainingAll("no server called unknown.test", "allow_private_urls");
    assertThat(server.getRequestCount()).isEqualTo(2);
  }

  @Test
  void aSilentServerIsGivenUpOn() throws IOException {
    var hurried = new Fetcher(clients, null, Duration.ofMillis(200));
    assertThatThrownBy(() -> WebPage.visit(base, hurried, new Cancellation()))
        .hasMessageContaining("too long");
    CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS)
        .execute(tools.cancellation()::cancel);
    assertThat(tools.text("visit_webpage", "url", base)).contains("interrupted");
  }
}
