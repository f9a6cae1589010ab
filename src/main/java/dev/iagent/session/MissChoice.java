package dev.iagent.session;

import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.model.local.LocalName;
import dev.iagent.model.replay.Replay;
import dev.iagent.util.Answers;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the user wants done with a task that the recording lacks. One answer holds for a whole run
 * of a cell.
 */
public final class MissChoice {
  static final String RECORDED = "recorded";

  private static final String STOP = "stop";
  private static final Map<String, Pattern> CHOICES =
      Map.of(
          RECORDED,
          Answers.wholeAnswer("|1|r|recorded(?: wording)?|recording|录制|原文|原话"),
          LocalName.WORD,
          Answers.wholeAnswer("2|l|(?:%model )?local|本地(?:模型)?"),
          Reply.HUMAN,
          Answers.wholeAnswer("3|h|(?:%model )?human|人工|我来"),
          STOP,
          Answers.wholeAnswer("4|s|stop|q|quit|停止?"));

  private @Nullable String choice;
  private @Nullable RunContext asker;

  synchronized MissChoice askingIn(RunContext context) {
    asker = context;
    return this;
  }

  /**
   * Returns {@link #RECORDED} or the name of a model. Throws the miss if the user stops, or is not
   * there.
   */
  synchronized String of(Replay.Miss miss, RunContext caller) {
    RunContext context = caller.person().isPresent() || asker == null ? caller : asker;
    boolean hasWording = miss.wording().isPresent();
    if (context.person().isPresent()
        && (choice == null || (choice.equals(RECORDED) && !hasWording))) {
      String nearest = Texts.cutMiddle(miss.wording().orElse(""), 600);
      context.notice(
          nearest.isEmpty()
              ? "The recording has no reply for these words."
              : "The recording has no reply for these words. The nearest that it has is: “{0}”",
          nearest);
      choice =
          context
              .person()
              .choose(
                  Text.of(
                      hasWording
                          ? "Enter takes the recorded wording. Type local for a model on this computer, human to reply yourself, or stop: "
                          : "Type local for a model on this computer, human to reply yourself, or stop: "),
                  answer ->
                      standardForm(answer).filter(meant -> hasWording || !meant.equals(RECORDED)));
    }
    if (choice == null || choice.equals(STOP) || !context.person().isPresent()) {
      throw miss;
    }
    return choice;
  }

  private static Optional<String> standardForm(String answer) {
    return CHOICES.entrySet().stream()
        .filter(each -> each.getValue().matcher(Answers.plain(answer)).matches())
        .map(Map.Entry::getKey)
        .findFirst()
        .or(
            () ->
                Optional.ofNullable(
                    Answers.isYes(answer) ? RECORDED : Answers.isNo(answer) ? STOP : null));
  }
}
