package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Says how a task, or a tool's result, differs from the recorded one. */
final class ReplayDifference {
  private static final int LEAD_IN = 30;
  private static final int SHOWN = 120;

  private static final Pattern CUT =
      Pattern.compile("(?s)(.*).{12}\\n\\[… ([\\d,]+) characters? cut …]\\n.{12}(.*)");
  private static final int MAX_DRIFT = 200;

  private ReplayDifference() {}

  /**
   * Whether two results differ in nothing but times. A long one was recorded without its middle.
   */
  static boolean onlyInTimes(String recorded, String now) {
    String steady = Unsteady.withoutTimes(now);
    Matcher cut = CUT.matcher(recorded);
    if (!cut.matches()) {
      return steady.equals(Unsteady.withoutTimes(recorded));
    }
    long length = recorded.length() + Long.parseLong(cut.group(2).replace(",", ""));
    return !steady.equals(now)
        && Math.abs(length - now.length()) < MAX_DRIFT
        && steady.startsWith(Unsteady.withoutTimes(cut.group(1)))
        && steady.endsWith(Unsteady.withoutTimes(cut.group(3)));
  }

  /** Both results, from just before they first differ in more than a time. */
  static Text ofResults(String tool, String recorded, String now) {
    String steady = Unsteady.withoutTimes(recorded);
    int shared = sharedStart(steady, Unsteady.withoutTimes(now));
    long line = steady.codePoints().limit(shared).filter(c -> c == '\n').count();
    return Text.of(
        "The result of {0} differs from the recording, where the model saw: {1}\nNow it is: {2}",
        tool, fromLine(line, recorded), fromLine(line, now));
  }

  private static Text fromLine(long line, String text) {
    Text rest = excerpt(text.lines().skip(line).collect(Collectors.joining("\n")).strip(), 0);
    return line > 0 ? Text.of("…{0}", rest) : rest;
  }

  static Text difference(TaskIdentity.Key recorded, TaskIdentity.Key asked) {
    if (!recorded.prompt().equals(asked.prompt())) {
      return contrast(Text.of("the prompt differs."), recorded.prompt(), asked.prompt());
    }
    if (!recorded.instructions().equals(asked.instructions())) {
      return contrast(
          Text.of("the instructions differ."), recorded.instructions(), asked.instructions());
    }
    if (!recorded.agent().equals(asked.agent())) {
      return contrast(Text.of("the agent differs."), recorded.agent(), asked.agent());
    }
    int i = 0;
    while (lineAt(recorded.past(), i).equals(lineAt(asked.past(), i)) && i < asked.past().size()) {
      i++;
    }
    Text what = Text.of("the conversation before it differs.");
    return contrast(what, lineAt(recorded.past(), i), lineAt(asked.past(), i));
  }

  private static String lineAt(List<JsonNode> script, int index) {
    if (index >= script.size()) {
      return "";
    }
    JsonNode line = script.get(index);
    return line.has("prompt") ? line.path("prompt").asText() : line.toString();
  }

  static Text contrast(Text what, String recorded, String now) {
    int from = Math.max(0, sharedStart(recorded, now) - LEAD_IN);
    return Text.of(
        "{0}\n  recorded: {1}\n  now:      {2}", what, excerpt(recorded, from), excerpt(now, from));
  }

  private static Text excerpt(String text, int from) {
    if (text.isEmpty()) {
      return Text.of("(nothing)");
    }
    String rest = text.substring(text.offsetByCodePoints(0, from)).replace("\n", "⏎");
    return Text.verbatim((from > 0 ? "…" : "") + Texts.cutEnd(rest, SHOWN));
  }

  /** The length, in code points, of what both texts start with. */
  static int sharedStart(String a, String b) {
    int[] first = a.codePoints().toArray();
    int mismatch = Arrays.mismatch(first, b.codePoints().toArray());
    return mismatch < 0 ? first.length : mismatch;
  }
}
