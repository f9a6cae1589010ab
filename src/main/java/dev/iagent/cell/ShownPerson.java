package dev.iagent.cell;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.cell.render.Trace;
import dev.iagent.util.Text;
import java.time.Instant;

/**
 * The user, who is asked in their own language. Their client keeps each question and its answer on
 * the screen, so only the journal is told of them.
 */
record ShownPerson(RunContext cell, Trace trace, Listener journal) implements Person {
  @Override
  public boolean isPresent() {
    return cell.person().isPresent();
  }

  @Override
  public String ask(Text prompt, Echo echo) {
    String answer = askAsWritten(trace.viewer().say(prompt), echo);
    if (echo == Echo.SHOWN) {
      var answered = new Event.Answered(prompt, answer, /* isRecorded= */ false);
      journal.onEvent(cell.span().add(answered, Instant.now()));
    }
    return answer;
  }

  @Override
  public String askAsWritten(String prompt, Echo echo) {
    String answer = cell.person().askAsWritten(prompt, echo);
    trace.goOnBelowAnswer();
    return answer;
  }
}
