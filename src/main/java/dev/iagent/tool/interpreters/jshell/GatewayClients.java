package dev.iagent.tool.interpreters.jshell;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Leads the clients in cells to the gateway, as gateway.py does for Python. */
final class GatewayClients {
  private final KernelLink link;
  private final Map<String, String> atStart = new HashMap<>(System.getenv());
  private final Set<String> given = new HashSet<>();
  private Map<String, ?> offered = Map.of();
  private @Nullable GatewayProxy proxy;

  GatewayClients(KernelLink link) {
    this.link = link;
  }

  /** Sets the variables that a job comes with, and puts back those that are no longer wanted. */
  synchronized void offer(Fields wanted) {
    if (wanted.all().equals(offered)) {
      return;
    }
    try {
      if (proxy == null) {
        proxy = new GatewayProxy(GatewayRelay.listen(link));
      }
      proxy.follow(wanted.object("variables"));
      Map<String, @Nullable Object> values = new HashMap<>(wanted.object("stand_ins").all());
      values.keySet().removeIf(name -> !atStart.getOrDefault(name, "").isEmpty());
      values.putAll(wanted.object("variables").all());
      given.addAll(values.keySet());
      for (String name : given) {
        Environment.set(
            name,
            values.get(name) instanceof String value
                ? value.replace("<port>", Integer.toString(proxy.relay.getPort()))
                : atStart.get(name));
      }
      offered = wanted.all();
    } catch (IOException | GeneralSecurityException | ReflectiveOperationException e) {
      throw new Failure("no gateway", "Java could not be led to the gateway: " + e);
    }
  }
}
