package dev.iagent.model.rails;

import dev.iagent.agent.Event;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.workspace.Workspace;
import java.util.function.Consumer;

/**
 * The order of the guard rails, innermost first. Each changes only a request or a reply, so a
 * recording replays the same without them.
 */
public final class GuardRails {

  private GuardRails() {}

  /** For any model. These change nothing unless it errs. */
  public static Model forAnyModel(Model model, boolean answersInJson) {
    Model railed = new MendingModel(model, answersInJson);
    railed = new NudgeAfterSilence(railed);
    return new StopRepeats(railed);
  }

  /** For a small model, whose server can hold a reply to a schema. */
  public static Model forSmallModel(
      Model model,
      String name,
      Workspace workspace,
      boolean answersInJson,
      boolean hasNotes,
      int maxSteps) {
    Model railed = new OneCallAtATime(model, workspace);
    railed = forAnyModel(railed, answersInJson);
    railed = new CarefulOverwrites(railed, workspace);
    railed = new LooseEnds(railed, workspace);
    return new ReadFirst(railed, name, workspace, hasNotes, maxSteps);
  }

  /** The request as {@link #forSmallModel} would send it. */
  public static Request asSentToSmallModel(Request request, Workspace workspace) {
    return request.tools().isEmpty() ? request : new JsonDialogue(request).request(workspace);
  }

  /** Asks once more after a reply with neither text nor a call. */
  record NudgeAfterSilence(Model model) implements Model {
    private static final String NUDGE =
        "Your reply was empty. Go on with the task, or give your answer if it is done.";

    @Override
    public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
      Reply reply = model.reply(request, events, cancellation);
      boolean empty = reply.message().text().isBlank() && reply.message().calls().isEmpty();
      if (!empty || reply.cutShort()) { // The token limit would end a second try too.
        return reply;
      }
      events.accept(new Event.Intervened("The reply was empty, so the model was asked again."));
      return Steps.inPlaceOf(
          reply, model.reply(Steps.nudged(request, NUDGE), events, cancellation));
    }
  }
}
