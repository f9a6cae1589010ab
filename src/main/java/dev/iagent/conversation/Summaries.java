package dev.iagent.conversation;

import dev.iagent.agent.Message;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The summaries made so far. The conversation itself is never cut: a summary applies for as long as
 * the conversation still starts as it did when the summary was made, so a rewind needs no
 * bookkeeping here.
 */
public final class Summaries {
  /** Made when the conversation had {@code length} messages, and ended with {@code last}. */
  record Summary(int covers, String text, int length, Message last) {}

  private final List<Summary> summaries = new ArrayList<>();
  private final IdentityHashMap<Message, Long> uncounted = new IdentityHashMap<>();
  private final Consumer<Summary> onMade;

  /** Summaries that are stored nowhere. */
  public Summaries() {
    this(summary -> {});
  }

  Summaries(Consumer<Summary> onMade) {
    this.onMade = onMade;
  }

  void add(Summary summary) {
    restore(summary);
    onMade.accept(summary);
  }

  synchronized void restore(Summary summary) {
    summaries.add(summary);
    uncounted.clear();
  }

  synchronized Optional<Summary> of(List<Message> whole) {
    return allOf(whole).stream().max(Comparator.comparingInt(Summary::covers));
  }

  @SuppressWarnings("ReferenceEquality") // An equal message from another run is another past.
  synchronized List<Summary> allOf(List<Message> whole) {
    return summaries.stream()
        .filter(
            each -> each.length() <= whole.size() && whole.get(each.length() - 1) == each.last())
        .toList();
  }

  /** Notes by how many tokens the provider's count for a reply's request was above the estimate. */
  synchronized void corrected(Message.Assistant reply, long tokens) {
    uncounted.put(reply, Math.max(0, tokens));
  }

  /** The last such correction among these messages. */
  synchronized long correction(List<Message> messages) {
    for (int i = messages.size() - 1; i >= 0; i--) {
      if (messages.get(i) instanceof Message.Assistant) {
        return uncounted.getOrDefault(messages.get(i), 0L);
      }
    }
    return 0;
  }

  synchronized void clear() {
    summaries.clear();
    uncounted.clear();
  }
}
