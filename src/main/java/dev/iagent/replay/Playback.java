package dev.iagent.replay;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.Model;
import dev.iagent.core.NamedModel;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import dev.iagent.core.Texts;
import dev.iagent.core.ToolCall;
import dev.iagent.core.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The model of one replayed task: the recorded replies, then the live model if they run out. */
public final class Playback implements Model {
  private final List<RecordedTurn.Step> steps;
  private final Reply.Origin origin;
  private final Portable portable;
  private final Supplier<Optional<NamedModel>> live;
  private final Supplier<IagentException> miss;
  private int played;

  Playback(
      List<RecordedTurn.Step> steps,
      Reply.Origin origin,
      Cue cue,
      Supplier<Optional<NamedModel>> live,
      Supplier<IagentException> miss) {
    this.steps = steps;
    this.origin = origin;
    this.portable = new Portable(cue.workspace());
    this.live = live;
    this.miss = miss;
  }

  /** Whether the first reply, at least, is a recorded one. */
  public boolean isRecorded() {
    return !steps.isEmpty();
  }

  /**
   * This model, under the name of whatever gives its first reply.
   *
   * @throws IagentException if nothing can
   */
  public NamedModel named() {
    return new NamedModel(isRecorded() ? steps.get(0).model() : liveModel().name(), this);
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    cancellation.throwIfCancelled();
    if (played == steps.size()) {
      Model model = liveModel().model();
      return model.reply(request, events, cancellation).from(Reply.Origin.LIVE_AFTER_MISS);
    }
    RecordedTurn.Step step = steps.get(played++);
    // Ids must be unique in a conversation, and its length is different at every step.
    var message = portable.message(step.reply(), "replay_" + request.messages().size() + "_");
    if (!message.thinking().isEmpty()) {
      events.accept(new Event.ThinkingDelta(message.thinking()));
    }
    if (!message.text().isEmpty()) {
      events.accept(new Event.TextDelta(message.text()));
    }
    Usage usage = UsageJson.read(step.reply().path("usage"));
    boolean cutShort = step.reply().path("cut_short").asBoolean();
    return new Reply(message, usage, cutShort, step.model(), origin);
  }

  /** A listener that gives notice when a tool's result is not the one that the model saw. */
  public Consumer<Event> comparingResults(Consumer<String> notices) {
    Map<ToolCall, String> expected = new ConcurrentHashMap<>();
    return event -> {
      if (event instanceof Event.Replied replied && replied.reply().origin() == origin) {
        expected.putAll(recordedResults(replied.reply().message().calls()));
      } else if (event instanceof Event.CallFinished finished) {
        String recorded = expected.remove(finished.call());
        if (recorded != null && !recorded.equals(portable.result(finished.result()))) {
          notices.accept(differs(finished.call(), recorded));
        }
      }
    };
  }

  private Map<ToolCall, String> recordedResults(List<ToolCall> calls) {
    Map<ToolCall, String> results = new HashMap<>();
    for (int i = 0; isRecorded() && i < calls.size(); i++) {
      String recorded = steps.get(played - 1).results().get(i + 1);
      if (recorded != null) {
        results.put(calls.get(i), recorded);
      }
    }
    return results;
  }

  private String differs(ToolCall call, String recorded) {
    return "The result of %s differs from the recording, where the model saw: %s"
        .formatted(call.name(), Texts.cutEnd(portable.local(recorded).strip(), 160));
  }

  private NamedModel liveModel() {
    return live.get().orElseThrow(miss);
  }
}
