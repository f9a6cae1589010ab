package dev.iagent.rails;

import dev.iagent.core.Model;
import dev.iagent.core.NamedModel;
import dev.iagent.core.Request;
import dev.iagent.workspace.Workspace;

/**
 * The order of the guard rails, innermost first. Each changes only a request or a reply, so a
 * recording replays the same without them.
 */
public final class GuardRails {
  private GuardRails() {}

  /** For any model. These change nothing unless it errs. */
  public static Model forAnyModel(Model model) {
    Model railed = new MendingModel(model);
    railed = new NudgeAfterSilence(railed);
    return new StopRepeats(railed);
  }

  /** For a small model, whose server can hold a reply to a schema. */
  public static Model forSmallModel(
      NamedModel model, Workspace workspace, boolean hasNotes, int maxSteps) {
    Model railed = new OneCallAtATime(model.model(), workspace);
    railed = forAnyModel(railed);
    railed = new CarefulOverwrites(railed, workspace);
    railed = new LooseEnds(railed, workspace);
    return new ReadFirst(new NamedModel(model.name(), railed), workspace, hasNotes, maxSteps);
  }

  /** The request as {@link #forSmallModel} would send it. */
  public static Request asSentToSmallModel(Request request, Workspace workspace) {
    return request.tools().isEmpty() ? request : new JsonDialogue(request).request(workspace);
  }
}
