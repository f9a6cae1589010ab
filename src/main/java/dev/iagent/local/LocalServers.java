package dev.iagent.local;

import dev.iagent.core.CancelledException;
import dev.iagent.core.Event;
import dev.iagent.core.RunContext;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The servers that one session uses. Each takes gigabytes, so the sessions of a process share them,
 * and a server stops when the last lets it go.
 */
public final class LocalServers implements AutoCloseable {
  // Held through a whole download and start. RUNNING's own lock is held only briefly.
  private static final Lock STARTING = new ReentrantLock();
  private static final Map<Plan, Shared> RUNNING = new HashMap<>();
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final ServerProgram program;
  private final ModelFiles files;
  private final Map<LocalName, Plan> held = new HashMap<>();
  private boolean closed;

  private record Plan(Weights weights, int contextTokens) {}

  private record Shared(LocalServer server, Set<LocalServers> users) {}

  public LocalServers(ServerProgram program, ModelFiles files) {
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
    while (!STARTING.tryLock()) {
      context.cancellation().sleep(PAUSE);
    }
    try {
      var plan = new Plan(files.weights(name), contextTokens);
      synchronized (RUNNING) {
        Shared shared = RUNNING.get(plan);
        if (shared != null && shared.server().isAlive()) {
          return hold(name, plan, shared);
        }
        if (shared != null) {
          RUNNING.remove(plan);
          context.notice(shared.server().describeExit("It is being started again."));
          shared.server().stop();
        }
      }
      check(name);
      files.fetch(name, context);
      return start(name, plan, context);
    } finally {
      STARTING.unlock();
    }
  }

  /** Lets go of every server but these models'. */
  public void keepOnly(Collection<LocalName> names) {
    synchronized (RUNNING) {
      held.keySet().retainAll(names);
      stopUnused();
    }
  }

  @Override
  public void close() {
    synchronized (RUNNING) {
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
      synchronized (RUNNING) {
        held.values().removeIf(plan::equals);
        stopUnused();
      }
      throw e;
    } finally {
      context.emit(new Event.Progress(outcome, /* over= */ true));
    }
  }

  private LocalServer launch(LocalName name, Plan plan) {
    synchronized (RUNNING) {
      if (closed) {
        throw new CancelledException();
      }
      var server = program.launch(plan.weights(), plan.contextTokens());
      var shared = new Shared(server, new HashSet<>());
      RUNNING.put(plan, shared);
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
    for (var entry : Map.copyOf(RUNNING).entrySet()) {
      Shared shared = entry.getValue();
      if (!held.containsValue(entry.getKey())
          && shared.users().remove(this)
          && shared.users().isEmpty()) {
        RUNNING.remove(entry.getKey());
        shared.server().stop();
      }
    }
  }
}
