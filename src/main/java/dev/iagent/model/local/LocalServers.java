package dev.iagent.model.local;

import dev.iagent.agent.Event;
import dev.iagent.agent.RunContext;
import dev.iagent.util.CancelledException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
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
    private final Map<Plan, Shared> running = new HashMap<>();
  }

  private final Pool pool;
  private final ServerProgram program;
  private final ModelFiles files;
  private final Map<LocalName, Plan> held = new HashMap<>();
  private boolean closed;

  private record Plan(Weights weights, int contextTokens) {}

  private record Shared(LocalServer server, Set<LocalServers> users) {}

  public LocalServers(Pool pool, ServerProgram program, ModelFiles files) {
    this.pool = pool;
    this.program = program;
    this.files = files;
  }

  /** Throws if the model could not start for want of the program or the file. It starts nothing. */
  public void check(LocalName name) {
    if (name.hubPath().isEmpty()) {
      files.weights(name).check();
    }
    program.find();
  }

  /** The model's server, ready for requests. It is downloaded and started if need be. */
  public LocalServer serve(LocalName name, int contextTokens, RunContext context) {
    try (var unused = context.cancellation().lock(pool.starting)) {
      var plan = new Plan(files.weights(name), contextTokens);
      synchronized (pool.running) {
        Shared shared = pool.running.get(plan);
        if (shared != null && shared.server().isAlive()) {
          return hold(name, plan, shared);
        }
        if (shared != null) {
          pool.running.remove(plan);
          context.notice(shared.server().exitError("It is being started again.").getMessage());
          shared.server().stop();
        }
      }
      check(name);
      name.hubPath().ifPresent(path -> files.fetch(path, context));
      return start(name, plan, context);
    }
  }

  /** Lets go of every server but these models'. */
  public void keepOnly(Collection<LocalName> names) {
    synchronized (pool.running) {
      held.keySet().retainAll(names);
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

  private LocalServer start(LocalName name, Plan plan, RunContext context) {
    context.emit(new Event.Progress("Loading `" + name.shown() + "`…", /* over= */ false));
    String outcome = "`" + name.shown() + "` did not start.";
    try {
      LocalServer server = launch(name, plan);
      server.awaitReady(context.cancellation());
      server.warnings().forEach(context::notice);
      outcome = server.describeStart();
      return server;
    } catch (RuntimeException e) {
      synchronized (pool.running) {
        held.values().removeIf(plan::equals);
        stopUnused();
      }
      throw e;
    } finally {
      context.emit(new Event.Progress(outcome, /* over= */ true));
    }
  }

  private LocalServer launch(LocalName name, Plan plan) {
    synchronized (pool.running) {
      if (closed) {
        throw new CancelledException();
      }
      var server = program.launch(plan.weights(), plan.contextTokens());
      var shared = new Shared(server, new HashSet<>());
      pool.running.put(plan, shared);
      return hold(name, plan, shared);
    }
  }

  private LocalServer hold(LocalName name, Plan plan, Shared shared) {
    held.put(name, plan);
    shared.users().add(this);
    stopUnused(); // Such as the same model with another context.
    return shared.server();
  }

  private void stopUnused() {
    for (var entry : Map.copyOf(pool.running).entrySet()) {
      Shared shared = entry.getValue();
      if (!held.containsValue(entry.getKey())
          && shared.users().remove(this)
          && shared.users().isEmpty()) {
        pool.running.remove(entry.getKey());
        shared.server().stop();
      }
    }
  }
}
