package dev.iagent.model.http;

import dev.iagent.util.net.Network;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a session's models share: its network, and what has been learnt of each model's server. */
public final class ModelClient {
  /** What one model's server has taught us. */
  static final class Learnt {
    volatile Workarounds workarounds = Workarounds.NONE;

    final Set<String> saidToBeLeftOut = ConcurrentHashMap.newKeySet();

    /** The context window that it last said it gives the model, or 0. */
    volatile int window;
  }

  final Network network;
  private final Map<String, Learnt> learnt = new ConcurrentHashMap<>();

  public ModelClient(Network network) {
    this.network = network;
  }

  Learnt of(Route route) {
    String server = route.source() + " " + route.url().path() + " " + route.options().protocol();
    return learnt.computeIfAbsent(server, unused -> new Learnt());
  }
}
