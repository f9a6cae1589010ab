package dev.iagent.model.rails;

import dev.iagent.agent.Event;
import dev.iagent.agent.LimitReached;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Cancellation;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Tells a model that is going round in a circle, and ends the run if it goes on. */
final class StopRepeats implements Model {
  private static final int TELL_AT = 3;
  private static final int STOP_AT = 6;
  private static final int MAX_CIRCLE_LENGTH = 4;
  private static final Pattern SLEEP = Pattern.compile("\\bsleep \\d");

  private final Model model;
  private boolean told;

  StopRepeats(Model model) {
    this.model = model;
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    List<Message.Result> results = Steps.latestResults(request, STOP_AT * MAX_CIRCLE_LENGTH);
    int rounds = rounds(results);
    if (rounds < TELL_AT) {
      told = false;
      return model.reply(request, events, cancellation);
    }
    String fact =
        "the same call of %s %d times, with the same result".formatted(name(results), rounds);
    if (rounds >= STOP_AT && told) { // One reply may hold all the repeats.
      throw new LimitReached(
          "The agent has made " + fact + ", so it was stopped.",
          "Tell it another way, or let it repeat with %config guard_rails=off.");
    }
    told = true;
    events.accept(new Event.Intervened("The model was told that it has made " + fact + "."));
    String nudge = "You have repeated " + fact + ". Do something else, or give your answer.";
    return model.reply(Steps.nudged(request, nudge), events, cancellation);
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

  private static String name(List<Message.Result> results) {
    return results.get(0).call().name();
  }
}
