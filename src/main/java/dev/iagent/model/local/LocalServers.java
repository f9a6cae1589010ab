package dev.iagent.model.local;

import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The servers that one session uses. Each takes gigabytes, so sessions that have one {@link Pool}
 * share them, and a server stops when the last lets it go.
 */
public final class LocalServers implements AutoCloseable {
  /** The servers that are running. */
  public static final class Pool {
    // Held through a whole download and start. The lock of the map is held only briefly.
    private final Lock starting = new ReentrantLock();
    private final Map<Plan, LocalServer> running = new HashMap<>();
    private final Map<Use, Plan> held = new HashMap<>();
  }

  private final Pool pool;
  private final ServerProgram program;
  private final ModelFiles files;
  private boolean closed;

  private record Plan(Weights weights, int contextTokens) {}

  private record Use(LocalServers session, LocalName model) {}

  public LocalServers(Pool pool, ServerProgram program, ModelFiles files) {
    this.pool = pool;
    this.program = program;
    this.files = files;
  }

  /** Throws if the model could not start for want of its file. It starts nothing. */
  public void check(LocalName name) {
    if (name.hubPath().isEmpty()) {
      files.weights(name).check();
    }
  }

  /** The model's server, ready for requests. It is downloaded and started if need be. */
  public LocalServer serve(LocalName name, int contextTokens, RunContext context) {
    try (var unused = context.cancellation().lock(pool.starting)) {
      var plan = new Plan(files.weights(name), contextTokens);
      synchronized (pool.running) {
        LocalServer server = pool.running.get(plan);
        if (server != null && server.isAlive()) {
          return hold(name, plan, server);
        }
        if (server != null) {
          pool.running.remove(plan);
          context.notice(server.exitError(Text.of("It is being started again.")).text());
          server.stop();
        }
      }
      check(name);
      Path executable = program.require(context); // First, since it is the smaller download.
      name.hubPath().ifPresent(path -> files.fetch(path, context));
      return start(executable, name, plan, context);
    }
  }

  /** Lets go of every server but these models'. */
  public void keepOnly(Collection<LocalName> names) {
    synchronized (pool.running) {
      pool.held.keySet().removeIf(use -> use.session() == this && !names.contains(use.model()));
      stopUnused();
    }
  }

  @Override
  public void close() {
    synchronized (pool.running) {
      closed = true;
      keepOnly(Set.of());
    }
  }

  private LocalServer start(Path executable, LocalName name, Plan plan, RunContext context) {
    context.emit(new Event.Progress(Text.of("Loading `{0}`…", name.shown()), /* over= */ false));
    Text outcome = Text.of("`{0}` did not start.", name.shown());
    try {
      LocalServer server = launch(executable, name, plan);
      server.awaitReady(files.network(), context.cancellation());
      server.warnings().forEach(context::notice);
      outcome = server.describeStart();
      return server;
    } catch (RuntimeException e) {
      synchronized (pool.running) {
        pool.held.values().removeIf(plan::equals);
        stopUnused();
      }
      throw e;
    } finally {
      context.emit(new Event.Progress(outcome, /* over= */ true));
    }
  }

  private LocalServer launch(Path executable, LocalName name, Plan plan) {
    synchronized (pool.running) {
      if (closed) {
        throw new CancelledException();
      }
      return hold(name, plan, program.launch(executable, plan.weights(), plan.contextTokens()));
    }
  }

  private LocalServer hold(LocalName name, Plan plan, LocalServer server) {
    pool.running.put(plan, server);
    pool.held.put(new Use(this, name), plan);
    stopUnused(); // Such as the same model with another context.
    return server;
  }

  private void stopUnused() {
    for (Plan plan : List.copyOf(pool.running.keySet())) {
      if (!pool.held.containsValue(plan)) {
        Objects.requireNonNull(pool.running.remove(plan)).stop();
      }
    }
  }
}
