package dev.iagent.model.http;

import dev.iagent.util.net.Network;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What a session's models share: its network, and what has been learnt of each model's server. */
public final class ModelClient {
  private final Network network;
  private final Map<String, Workarounds> workarounds = new ConcurrentHashMap<>();
  private final Map<String, Integer> windows = new ConcurrentHashMap<>();

  public ModelClient(Network network) {
    this.network = network;
  }

  Network network() {
    return network;
  }

  Workarounds workarounds(Route route) {
    return workarounds.getOrDefault(key(route), Workarounds.knownFor(route));
  }

  void keep(Route route, Workarounds accepted) {
    workarounds.put(key(route), accepted);
  }

  /** The context window that the server last said it gives this model. */
  int window(Route route, int ifUnsaid) {
    return windows.getOrDefault(key(route), ifUnsaid);
  }

  /** Returns whether that is news. */
  boolean keepWindow(Route route, int tokens) {
    return !Integer.valueOf(tokens).equals(windows.put(key(route), tokens));
  }

  private static String key(Route route) {
    return route.source() + " " + route.url().path() + " " + route.options().protocol();
  }
}
