package dev.iagent.tool.approval;

import dev.iagent.agent.Person;
import dev.iagent.util.Answers;
import dev.iagent.util.Text;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a person decided about one call.
 *
 * @param reason their own words for a refusal; empty if they gave none
 */
record Verdict(Decision decision, String reason) {
  // The answers as recordings hold them. Adding one could turn a recorded refusal into an approval.
  private static final Set<String> ALWAYS = Set.of("a", "always", "总是");
  private static final Pattern YES =
      Pattern.compile("(y|yes|ok|okay|sure|是的?|好的?|可以)([, ]+(please|go ahead|thanks))?[.!。]?");
  private static final Pattern NO = Pattern.compile("(?iU)^(no?|不要|不行|不|否)(\\W+|$)");

  enum Decision {
    ONCE,
    ALWAYS,
    REFUSED
  }

  static Verdict ask(Person person, Text prompt) {
    String answer = person.choose(prompt, new Reader()).strip();
    if (ALWAYS.contains(Answers.plain(answer))) {
      return new Verdict(Decision.ALWAYS, "");
    }
    return YES.matcher(Answers.plain(answer)).matches()
        ? new Verdict(Decision.ONCE, "")
        : new Verdict(Decision.REFUSED, reasonIn(answer));
  }

  private static String reasonIn(String refusal) {
    return NO.matcher(refusal).replaceFirst("");
  }

  /** Reads the answers to one question. */
  private static final class Reader implements Person.Choices {
    private static final Pattern NO_THEN_REASON = Pattern.compile("(?U)\\w+[,.:;!，。：；！]\\s*\\w");

    private String notUnderstood = "";

    @Override
    public Optional<String> standardForm(String answer) {
      String typed = answer.strip();
      if (Answers.isAlways(typed)) {
        return Optional.of("always");
      }
      if (Answers.isYes(typed)) {
        return Optional.of("yes");
      }
      if (reasonIn(typed).isEmpty()) {
        // After "only the old ones" and then "no", the first answer is the reason.
        return Optional.of(notUnderstood.isEmpty() ? "no" : refusal(notUnderstood));
      }
      if (Answers.isNo(typed)) {
        return Optional.of(refusal(typed));
      }
      notUnderstood = typed;
      return Optional.empty();
    }

    /**
     * In "no need" or "不要 删除" the first word is part of the reason. Add a "no", which is what gets
     * removed.
     */
    private static String refusal(String words) {
      boolean losesWords = NO.matcher(words).find() && !NO_THEN_REASON.matcher(words).lookingAt();
      return losesWords ? "no: " + words : words;
    }
  }
}
