package dev.iagent.agent;

import dev.iagent.util.IagentException;
import java.util.List;
import java.util.Optional;

/** An agent is a model, some tools, a system prompt and this loop. */
public record AgentLoop(Model model, Toolbox tools, String system, int firstStep, int maxSteps) {

  /** Works on the task that ends the transcript, and returns the answer. */
  public String run(Transcript transcript, Reviewer reviewer, RunContext context) {
    for (int step = firstStep; step <= maxSteps; step++) {
      var request = new Request(system, transcript.messages(), tools.specs());
      Reply reply = model.step(step, maxSteps, request, context);
      transcript.add(reply.message());

      if (reply.message().calls().isEmpty()) {
        Optional<String> objection = reviewer.objection(reply.message().text());
        if (objection.isEmpty()) {
          return reply.message().text();
        }
        transcript.add(Message.User.aside(objection.get()));
      } else {
        tools.runCallsOf(reply, context, transcript::add);
      }
      context.cancellation().throwIfCancelled();
    }
    throw new LimitReached(
        "The agent reached its limit of {#0} step(s) with no answer.",
        "Ask it to continue, or raise the limit with --max-steps or the setting max_steps.",
        maxSteps);
  }

  /** Decides whether an answer ends the task. */
  public interface Reviewer {
    Reviewer NONE = answer -> Optional.empty();

    /**
     * What to tell the model if the answer will not do.
     *
     * @throws IagentException to give up
     */
    Optional<String> objection(String answer);

    /** Asks {@code next} too, once this one is content. */
    default Reviewer then(Reviewer next) {
      return answer -> objection(answer).or(() -> next.objection(answer));
    }
  }

  /** The messages that an agent works from, and adds to. */
  public interface Transcript {
    List<Message> messages();

    void add(Message message);
  }
}
