package dev.iagent.util.net;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Decides which proxy, if any, an address is reached through. It looks up no name. */
record ProxyChoice(Function<String, Optional<String>> variables) {
  private static final Pattern LOCALHOST = Pattern.compile("(.*\\.)?localhost\\.?");
  private static final String BYTE = "(25[0-5]|2[0-4]\\d|1?\\d?\\d)";
  private static final Pattern NUMBER =
      Pattern.compile(BYTE + "(\\." + BYTE + "){3}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*");
  private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d{1,5})");
  private static final Pattern BLOCK = Pattern.compile("(.*)/(\\d{1,3})");

  static {
    // Where Python follows the system's proxy. Java reads this once, as its selector is first used.
    if (System.getProperty("os.name").matches("(Mac|Windows).*")) {
      System.getProperties().putIfAbsent("java.net.useSystemProxies", "true");
    }
  }

  Optional<ProxyServer> proxyFor(HttpUrl url) {
    if (isThisComputer(url.host()) || isExempt(url)) {
      return Optional.empty();
    }
    return named(url.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY")
        .or(() -> named("ALL_PROXY"))
        .or(() -> fromJava(url));
  }

  private Optional<ProxyServer> named(String variable) {
    return variables.apply(variable).map(value -> ProxyServer.parse(variable, value));
  }

  private static Optional<ProxyServer> fromJava(HttpUrl url) {
    return Optional.ofNullable(ProxySelector.getDefault())
        .filter(selector -> url.uri().getHost() != null) // It throws at a name with an underscore.
        .flatMap(selector -> selector.select(url.uri()).stream().findFirst())
        .filter(proxy -> proxy.type() != Proxy.Type.DIRECT)
        .map(proxy -> new ProxyServer(null, proxy, null));
  }

  private static boolean isThisComputer(String host) {
    return LOCALHOST.matcher(host).matches()
        || number(host).filter(ip -> ip.isLoopbackAddress() || ip.isAnyLocalAddress()).isPresent();
  }

  private boolean isExempt(HttpUrl url) {
    String list = variables.apply("NO_PROXY").orElse("").toLowerCase(Locale.ROOT);
    return Stream.of(list.split("[,;\\s]+")).anyMatch(entry -> covers(entry, url));
  }

  private static boolean covers(String entry, HttpUrl url) {
    String place = entry.replaceFirst("^https?://", "").replaceFirst("/$", "");
    Matcher withPort = WITH_PORT.matcher(place);
    if (withPort.matches()) {
      return Integer.parseInt(withPort.group(2)) == url.port() && covers(withPort.group(1), url);
    }
    Optional<InetAddress> target = number(url.host());
    if (place.equals("*") || target.isPresent()) {
      return place.equals("*") || isIn(place.replaceAll("[\\[\\]]", ""), target.get());
    }
    String domain = place.replaceAll("^\\*?\\.|\\.$", "");
    return !domain.isEmpty() && ("." + url.host().replaceFirst("\\.$", "")).endsWith("." + domain);
  }

  /** {@code block} is one address, or such as 10.0.0.0/8. */
  private static boolean isIn(String block, InetAddress target) {
    byte[] bytes = target.getAddress();
    Matcher range = BLOCK.matcher(block);
    boolean isRange = range.matches();
    int free = isRange ? bytes.length * Byte.SIZE - Integer.parseInt(range.group(2)) : 0;
    return number(isRange ? range.group(1) : block)
        .map(InetAddress::getAddress)
        .filter(first -> first.length == bytes.length)
        .filter(first -> new BigInteger(1, first).xor(new BigInteger(1, bytes)).bitLength() <= free)
        .isPresent();
  }

  private static Optional<InetAddress> number(String host) {
    try {
      return NUMBER.matcher(host).matches()
          ? Optional.of(InetAddress.getAllByName(host)[0])
          : Optional.empty();
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }
}
