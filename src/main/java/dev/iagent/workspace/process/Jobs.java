package dev.iagent.workspace.process;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.process.Confinement.Role;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** A workspace's background commands. Ids count up from 1, so that a recording can repeat them. */
public final class Jobs {
  private static final int MAX_RUNNING = 16;
  private static final int MAX_REMEMBERED = 32;

  private final Commands commands;
  private final Map<String, Job> jobs = new LinkedHashMap<>();
  private long lastId;

  public Jobs(Commands commands) {
    this.commands = commands;
  }

  /** Starts a command and gives its id. */
  public synchronized String start(String command, Role role, Duration timeout) {
    if (jobs.values().stream().filter(Job::isRunning).count() >= MAX_RUNNING) {
      throw new IagentException(
          "{0} background commands are running, which is the limit.",
          "End one with bash_kill.", MAX_RUNNING);
    }
    var job = new Job(commands, command, role, timeout);
    if (jobs.size() >= MAX_REMEMBERED) {
      jobs.values().stream()
          .filter(old -> !old.isRunning())
          .findFirst()
          .ifPresent(jobs.values()::remove);
    }
    String id = Long.toString(++lastId);
    jobs.put(id, job);
    return id;
  }

  public synchronized Job get(String id) {
    Job job = jobs.get(id.strip());
    if (job == null) {
      throw new IagentException(
          Text.of("No background command has the id {0}.", Texts.cutEnd(id, 40)),
          jobs.isEmpty()
              ? Text.of("Start one with bash and run_in_background.")
              : Text.of("Use one of {0}.", String.join(", ", jobs.keySet())));
    }
    return job;
  }
}
