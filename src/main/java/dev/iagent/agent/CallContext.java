package dev.iagent.agent;

import dev.iagent.util.Cancellation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a running tool can reach.
 *
 * @param offered the tools of the model that made the call; null for the user's
 */
public record CallContext(ToolCall call, RunContext run, @Nullable Offered offered) {
  /** Who made a call, which decides what it may do unasked. */
  public enum Origin {
    USER,
    MODEL
  }

  /** The tools that a model was offered, which are all that its code may call. */
  public interface Offered {
    List<String> names();

    ToolSpec specOf(String name);

    ToolResult runForModel(ToolCall call, RunContext context);
  }

  public Origin origin() {
    return offered == null ? Origin.USER : Origin.MODEL;
  }

  /** Shows text while the tool is still running. */
  public void print(String text) {
    run.emit(new Event.CallPrinted(text));
  }

  public Person person() {
    return run.person();
  }

  public Cancellation cancellation() {
    return run.cancellation();
  }
}
