package dev.iagent.conversation;

import dev.iagent.agent.Message;
import dev.iagent.agent.TokenEstimate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The part of a conversation that the model is sent: the last turns, with a summary in place of
 * older messages. It is cut only between messages, and never between a call and its result.
 *
 * @param whole the uncut conversation, which may be growing
 * @param turns how many turns before the last one are sent
 */
public record ContextWindow(List<Message> whole, Summaries summaries, int turns) {
  private static final String LEAD_IN = "A summary of the conversation so far:\n";

  public List<Message> messages() {
    int start = start();
    List<Message> sent = new ArrayList<>();
    summary()
        .ifPresent(
            summary -> {
              sent.add(Message.User.aside(LEAD_IN + summary.text()));
              // A task that is cut in the middle is still stated in the user's own words.
              if (start < whole.size() && !startsTurn(start)) {
                sent.add(new Message.User(((Message.User) whole.get(turnStart(start))).prompt()));
              }
            });
    sent.addAll(whole.subList(start, whole.size()));
    return sent;
  }

  /** The text of the summary that is sent, if one is. */
  public Optional<String> summaryText() {
    return summary().map(Summaries.Summary::text);
  }

  /** What a new summary of the first {@code covers} messages must be made from. */
  public List<Message> sentBefore(int covers) {
    List<Message> sent = messages();
    return sent.subList(0, sent.size() - (whole.size() - covers));
  }

  /** Sends a summary from now on, unless it would part a call from its result. */
  public void adopt(int covers, String text) {
    if (covers > 0 && (covers == whole.size() || (covers < whole.size() && mayCutAt(covers)))) {
      summaries.add(new Summaries.Summary(covers, text, whole.size(), whole.get(whole.size() - 1)));
    }
  }

  /** Where to cut so that about {@code tokens} are kept. A cut between turns is preferred. */
  OptionalInt cutKeeping(long tokens) {
    int firstReply = start();
    while (firstReply < whole.size() && !(whole.get(firstReply) instanceof Message.Assistant)) {
      firstReply++;
    }
    OptionalInt best = OptionalInt.empty();
    long kept = 0;
    for (int i = whole.size() - 1; i > firstReply; i--) {
      kept += TokenEstimate.of(whole.get(i));
      if (kept > tokens && best.isPresent()) {
        break;
      }
      if (startsTurn(i) || (mayCutAt(i) && !best.stream().anyMatch(this::startsTurn))) {
        best = OptionalInt.of(i);
      }
    }
    return best;
  }

  private int start() {
    return summary().map(Summaries.Summary::covers).orElseGet(this::windowStart);
  }

  private Optional<Summaries.Summary> summary() {
    return summaries.of(whole).filter(summary -> summary.covers() > windowStart());
  }

  private int windowStart() {
    if (turns >= whole.size()) {
      return 0; // The usual case, which needs no walk through a long run at every step.
    }
    int start = whole.size();
    for (long kept = 0; kept <= turns && start > 0; kept++) {
      start = turnStart(start - 1);
    }
    return start;
  }

  private int turnStart(int index) {
    int start = index;
    while (start > 0 && !startsTurn(start)) {
      start--;
    }
    return start;
  }

  private boolean startsTurn(int index) {
    return whole.get(index) instanceof Message.User user && !user.isAside();
  }

  private boolean mayCutAt(int index) {
    return !(whole.get(index) instanceof Message.Result);
  }
}
