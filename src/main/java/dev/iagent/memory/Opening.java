package dev.iagent.memory;

import dev.iagent.core.Message;
import dev.iagent.core.Part;
import dev.iagent.core.Texts;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a task would start. Making one changes nothing, so a task that is refused leaves the
 * conversation as it was.
 */
public final class Opening {
  final String agent;
  final CellRun run;
  final boolean fresh;
  final List<DirectCall> waitingCalls;
  final List<DirectCall> directCalls;
  private final List<Turn> rewound;
  private final List<Message> past;

  Opening(
      String agent,
      CellRun run,
      boolean fresh,
      List<Turn> turns,
      List<Turn> rewound,
      DirectCalls calls) {
    this.agent = agent;
    this.run = run;
    this.fresh = fresh;
    this.rewound = rewound;
    this.waitingCalls = calls.all();
    this.directCalls =
        rewound.isEmpty() ? waitingCalls : calls.forRerun(rewound.get(0).directCalls(), run);
    this.past =
        turns.stream()
            .filter(turn -> !fresh && turn.agent().equals(agent))
            .filter(turn -> !turn.isSetAside() && !rewound.contains(turn))
            // In a team, another task of this agent's may be in the middle of a call.
            .filter(turn -> !turn.run().equals(run) || turn.missingResults().isEmpty())
            .flatMap(turn -> turn.messages().stream())
            .toList();
  }

  /** The messages that the task follows. */
  public List<Message> past() {
    return past;
  }

  /** The turns that the task sets aside, oldest first. */
  public List<Turn> rewound() {
    return rewound;
  }

  /** The task, with the direct calls that it takes along. */
  public Message.User withDirectCalls(Message.User task) {
    Stream<Part> reports = takenCalls().stream().map(call -> new Part.Text(call.report()));
    return new Message.User(
        task.prompt(), Stream.concat(reports, task.attachments().stream()).toList());
  }

  public String describeRewind() {
    long later = rewound.stream().filter(turn -> !run.repeats(turn.run())).count();
    return "Rewound the conversation to just before this cell"
        + (later == 0 ? "." : ", and set " + Texts.count(later, "later turn") + " aside.")
        + (directCalls.containsAll(waitingCalls)
            ? ""
            : " Direct calls in other cells since then are left out.");
  }

  List<DirectCall> takenCalls() {
    return fresh ? List.of() : directCalls;
  }
}
