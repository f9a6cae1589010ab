package dev.iagent.runtime;

import dev.iagent.core.RunContext;
import dev.iagent.memory.CellRun;
import dev.iagent.memory.History;
import dev.iagent.memory.Opening;
import java.util.Optional;

/**
 * A cell's step back in time, for the conversation and, in a temporary workspace, for files and
 * notes. It becomes final with the model's first reply; a cell that fails before that leaves all as
 * it was.
 */
public final class Rewind {
  private final Session session;
  private final CellRun cell;
  private boolean made;
  private Runnable restore = () -> {};

  Rewind(Session session, CellRun cell) {
    this.session = session;
    this.cell = cell;
  }

  /** Goes back to just before the cell, unless this run of it has done so. */
  public synchronized void make(RunContext context) {
    if (made) {
      return;
    }
    made = true;
    History history = session.history();
    Opening opening = opening(AgentDefinition.MAIN, false);
    history.rewind(opening);
    boolean rewound = !opening.rewound().isEmpty();
    if (rewound) {
      context.notice(opening.describeRewind());
    }
    Workbench workbench = session.workbench();
    Optional<Runnable> files =
        workbench.taskEffects().map(effects -> effects.takeBack(cell, rewound, context));
    restore =
        () -> {
          history.restore(opening);
          if (session.workbench().equals(workbench)) {
            files.ifPresent(Runnable::run);
          }
          if (rewound) {
            context.notice("The model gave no reply, so all is as it was before this run.");
          }
        };
  }

  /** Takes the step back, if it is not yet final. */
  public synchronized void abandon() {
    restore.run();
    keep();
  }

  synchronized void keep() {
    restore = () -> {};
  }

  /** Where a task would start, whether or not the rewind has been made yet. */
  Opening opening(AgentDefinition agent, boolean fresh) {
    // Agents share the files, so where those are rewound, every conversation must be.
    return session.history().opening(agent.name(), cell, fresh, session.workbench().isTemporary());
  }
}
