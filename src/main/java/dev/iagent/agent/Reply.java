package dev.iagent.agent;

import dev.iagent.util.Text;
import org.jspecify.annotations.Nullable;

/**
 * A model's response to one request.
 *
 * @param cutShort whether the token limit ended it, so that its last call may be incomplete
 * @param model the name of the model that wrote it, or "scripted"
 * @param stopText the one of the request's stop texts that ended it, if that is known
 */
public record Reply(
    Message.Assistant message,
    Usage usage,
    boolean cutShort,
    String model,
    Origin origin,
    @Nullable String stopText) {

  /** The name of a person who is playing the model. */
  public static final String HUMAN = "human";

  /** The name that a recording gives to replies that were written and not sampled. */
  public static final String SCRIPTED = "scripted";

  /** How a reply was come by. */
  public enum Origin {
    LIVE,
    REPLAYED,
    /** From a recorded turn with the same prompt but another past. */
    REPLAYED_OUT_OF_ORDER,
    /** From the recorded request that is nearest to one from code. */
    REPLAYED_NEAREST,
    /** From the configured model, because the recording had no reply. */
    LIVE_AFTER_MISS;

    public boolean isReplayed() {
      return this != LIVE && this != LIVE_AFTER_MISS;
    }
  }

  public Reply(
      Message.Assistant message, Usage usage, boolean cutShort, String model, Origin origin) {
    this(message, usage, cutShort, model, origin, null);
  }

  public Reply from(Origin newOrigin) {
    return new Reply(message, usage, cutShort, model, newOrigin, stopText);
  }

  public Reply saying(Message.Assistant other) {
    return new Reply(other, usage, cutShort, model, origin, stopText);
  }

  public Reply stoppedAt(@Nullable String text) {
    return new Reply(message, usage, cutShort && text == null, model, origin, text);
  }

  /** A model's name as a person is told it. */
  public static Text nameOf(String model) {
    return model.equals(SCRIPTED) ? Text.of("scripted") : Text.verbatim(model);
  }
}
