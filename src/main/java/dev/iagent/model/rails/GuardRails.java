package dev.iagent.model.rails;

import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Decorators;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The order of the guard rails, outermost first. Each changes only a request or a reply, so a
 * recording replays the same without them.
 */
public final class GuardRails {
  private static final String AFTER_SILENCE =
      "Your reply was empty. Go on with the task, or give your answer if it is done.";

  private GuardRails() {}

  /** For any model. These change nothing unless it errs. */
  public static Model forAnyModel(Model model, boolean answersInJson) {
    return around(
        model, new StopRepeats(), GuardRails::afterSilence, new MendReplies(answersInJson));
  }

  /** For a small model, whose server can hold a reply to a schema. */
  public static Model forSmallModel(Model model, ReplySchema schema, boolean answersInJson) {
    return new CarefulChanges(schema.workspace())
        .around(forAnyModel(new OneCallAtATime(schema).around(model), answersInJson));
  }

  /** The request as {@link #forSmallModel} would send it. */
  public static Request asSentToSmallModel(Request request, ReplySchema schema) {
    return request.tools().isEmpty() ? request : schema.held(request, new JsonDialogue(request));
  }

  private static Model around(Model model, Rail... rails) {
    return Decorators.wrap(
        model, Stream.of(rails).<UnaryOperator<Model>>map(rail -> rail::around).toList());
  }

  /** Asks once more after a reply with neither text nor a call. */
  private static Reply afterSilence(Rail.Step step) {
    Reply reply = step.ask();
    boolean empty = reply.message().text().isBlank() && reply.message().calls().isEmpty();
    if (!empty || reply.cutShort()) { // The token limit would end a second try too.
      return reply;
    }
    step.say("The reply was empty, so the model was asked again.");
    return Steps.inPlaceOf(reply, step.nudged(AFTER_SILENCE).ask());
  }
}
