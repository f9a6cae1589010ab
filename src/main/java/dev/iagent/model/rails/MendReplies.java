package dev.iagent.model.rails;

import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.ToolCall;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Mends a reply that is nearly right, where it can be read in only one way.
 *
 * @param answersInJson whether the task wants JSON, which may look like a call
 */
record MendReplies(boolean answersInJson) implements Rail {
  @Override
  public Reply reply(Step step) {
    Reply reply = step.ask();
    Message.Assistant message = StrayTags.mend(reply.message());
    if (!message.equals(reply.message())) {
      step.say("Mended stray thinking tags.");
    }
    if (reply.cutShort()) { // What is missing cannot be known.
      return reply.saying(message);
    }
    var mender = new CallMender(step.request().tools());
    List<ToolCall> written =
        message.calls().isEmpty() && !answersInJson
            ? TextCalls.in(message.text(), mender::knows)
            : List.of();
    if (!written.isEmpty()) {
      step.say("Mended a call that was written as text.");
      message = new Message.Assistant("", message.thinking(), written, null);
    }
    List<ToolCall> calls = message.calls().stream().map(call -> mender.mend(call, step)).toList();
    return reply.saying(
        new Message.Assistant(message.text(), message.thinking(), calls, message.raw()));
  }

  /** Moves thinking out of a reply's text, when a server has left it there with its tags. */
  static final class StrayTags {
    private static final String WORD = "(?:think|thinking|thought)";
    private static final String OPEN = "(?:<" + WORD + ">|\\[THINK]|◁think▷)";
    private static final String CLOSE = "(?:</" + WORD + ">|\\[/THINK]|◁/think▷)";
    private static final Pattern PAIR = pattern("\\A\\s*+" + OPEN + "(.*?)" + CLOSE + "\\s*+");
    private static final Pattern ANY_OPEN = pattern(OPEN);
    // The template held the opening tag. A tag in the middle of a sentence is being spoken of.
    private static final Pattern LONE_CLOSE =
        pattern(
            "(?:(?:^|(?<=[.!?。！？]))[ \\t]*+"
                + CLOSE
                + "|(?<![\\s`'\"“])"
                + CLOSE
                + "(?=\\n))\\s*+");
    private static final Pattern LAST_OPEN = pattern("^" + OPEN + "\\s*+\\z");

    private StrayTags() {}

    static Message.Assistant mend(Message.Assistant message) {
      String text = message.text();
      var thinking = new StringBuilder(message.thinking());
      for (Matcher pair = PAIR.matcher(text); pair.lookingAt(); pair = PAIR.matcher(text)) {
        thinking.append(pair.group(1));
        text = text.substring(pair.end());
      }
      Matcher close = LONE_CLOSE.matcher(text);
      if (close.find() && isProse(text.substring(0, close.start()))) {
        String before = text.substring(0, close.start());
        boolean trailsTheAnswer = close.end() == text.length() && message.calls().isEmpty();
        thinking.append(trailsTheAnswer ? "" : before);
        text = trailsTheAnswer ? before.stripTrailing() : text.substring(close.end());
      }
      Matcher open = LAST_OPEN.matcher(text);
      if (open.find() && isProse(text.substring(0, open.start()))) {
        text = text.substring(0, open.start()).stripTrailing();
      }
      return text.equals(message.text())
          ? message
          : new Message.Assistant(text, thinking.toString(), message.calls(), message.raw());
    }

    /** Whether a tag that follows this is not in code or JSON, nor one of a pair on show. */
    private static boolean isProse(String before) {
      return !before.contains("{\"")
          && before.chars().filter(c -> c == '`').count() % 2 == 0
          && !ANY_OPEN.matcher(before).find();
    }

    private static Pattern pattern(String regex) {
      return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL | Pattern.MULTILINE);
    }
  }
}
