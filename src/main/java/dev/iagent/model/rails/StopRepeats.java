package dev.iagent.model.rails;

import dev.iagent.agent.LimitReached;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Text;
import java.util.List;
import java.util.regex.Pattern;

/** Tells a model that is going round in a circle, and ends the run if it goes on. */
final class StopRepeats implements Rail {
  private static final int TELL_AT = 3;
  private static final int STOP_AT = 6;
  private static final int MAX_CIRCLE_LENGTH = 4;
  private static final Pattern SLEEP = Pattern.compile("\\bsleep \\d");

  private boolean told;

  @Override
  public Reply reply(Step step) {
    List<Message.Result> results = Steps.latestResults(step.request(), STOP_AT * MAX_CIRCLE_LENGTH);
    int rounds = rounds(results);
    if (rounds < TELL_AT) {
      told = false;
      return step.ask();
    }
    String tool = results.get(0).call().name();
    Text fact = Text.of("the same call of {0} {1} times, with the same result", tool, rounds);
    if (rounds >= STOP_AT && told) { // One reply may hold all the repeats.
      throw new LimitReached(
          "The agent has made {0}, so it was stopped.",
          "Tell it another way, or let it repeat with %config guard_rails=off.", fact);
    }
    told = true;
    step.say("The model was told that it has made {0}.", fact);
    String nudge =
        "You have repeated " + fact.english() + ". Do something else, or give your answer.";
    return step.nudged(nudge).ask();
  }

  /** Waiting for something is no loop. */
  static boolean isWaiting(ToolCall call) {
    return call.name().equals("bash_output")
        || SLEEP.matcher(Steps.argument(call, "command")).find();
  }

  /** How many times the latest calls have come round, alone or as a short cycle. */
  private static int rounds(List<Message.Result> results) {
    int most = 0;
    for (int length = 1; length <= Math.min(MAX_CIRCLE_LENGTH, results.size()); length++) {
      if (isWaiting(results.get(length - 1).call())) {
        break;
      }
      int alike = length;
      while (alike < results.size()
          && Steps.isRepeat(results.get(alike), results.get(alike - length))) {
        alike++;
      }
      most = Math.max(most, alike / length);
    }
    return most;
  }
}
