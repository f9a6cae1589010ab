package dev.iagent.model;

import dev.iagent.agent.Budget;
import dev.iagent.agent.Event;
import dev.iagent.agent.LimitReached;
import dev.iagent.agent.Model;
import dev.iagent.agent.OverBudget;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Text;
import java.util.Locale;
import java.util.function.Consumer;

/** Refuses to ask the model again once a run has cost a given sum. */
public record CostLimit(Model model, Budget budget, double dollars) implements Model {
  public static final Text UNPRICED =
      Text.of("This model's price is unknown, so `max_cost` cannot stop it.");

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    Double spent = budget.dollars();
    if (spent != null && spent >= dollars) {
      String sum = String.format(Locale.ROOT, "%.4f", spent);
      throw budget.isShared()
          ? budget.refuse(new OverBudget(sum, dollars))
          : new LimitReached(
              "The run has cost ${0}, and max_cost is ${1}.",
              "Ask the agent to continue, or raise max_cost.", sum, dollars);
    }
    Reply reply = model.reply(request, events.andThen(this::countSummary), cancellation);
    if (budget.spend(reply.usage()) && reply.usage().dollars() == null && mayCost(reply)) {
      events.accept(new Event.Notice(UNPRICED));
    }
    return reply;
  }

  private void countSummary(Event event) {
    if (event instanceof Event.Summarised made) {
      budget.spend(made.summary().usage());
    }
  }

  private static boolean mayCost(Reply reply) {
    return !reply.origin().isReplayed() && !reply.model().equals(Reply.HUMAN);
  }
}
