package dev.iagent.model.rails;

import dev.iagent.agent.Event;
import dev.iagent.util.Json;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Shows the plan, the thought and the answer in a reply's JSON as they arrive, and not the JSON
 * itself.
 */
final class ArrivingJson implements Consumer<Event> {
  // As much of a string as can be decoded: a piece may end in the middle of an escape.
  private static final String STRING =
      "\\s*+:\\s*+\"((?:[^\"\\\\\\x00-\\x1f]++|\\\\[\"\\\\/bfnrt]|\\\\u\\p{XDigit}{4})*+)";

  private final Consumer<Event> events;
  private final Pattern planField;
  private final Pattern faultField;
  private final Pattern moveName;
  private final Pattern answerField;
  private final StringBuilder json = new StringBuilder();
  private String thought = "";
  private String answer = "";

  ArrivingJson(Consumer<Event> events, Moves moves) {
    this.events = events;
    String start = "\\A[^{]*+\\{\\s*+";
    String preface = "(?:" + key(moves.plan()) + "|" + key(moves.fault()) + ")";
    String beforeMove = start + "(?:" + preface + STRING + "\"?+[\\s,]*+)?+";
    planField = Pattern.compile(start + key(moves.plan()) + STRING);
    faultField = Pattern.compile(start + key(moves.fault()) + STRING);
    moveName = Pattern.compile(beforeMove + "\"([^\"\\\\]++)\"");
    answerField = Pattern.compile(beforeMove + key(moves.answer()) + STRING);
  }

  @Override
  public void accept(Event event) {
    if (!(event instanceof Event.TextDelta delta)) {
      events.accept(event);
      return;
    }
    json.append(delta.text());
    String planned = read(planField);
    String newThought = planned.isEmpty() ? read(faultField) : Plan.LABEL + planned;
    if (newThought.length() > thought.length()) {
      events.accept(new Event.ThinkingDelta(newThought.substring(thought.length())));
      thought = newThought;
    }
    String newAnswer = read(answerField);
    if (newAnswer.length() > answer.length()) {
      events.accept(new Event.TextDelta(newAnswer.substring(answer.length())));
      answer = newAnswer;
    }
  }

  /** What comes before the move, if anything does. */
  String thought() {
    return thought;
  }

  /** Empty until its name is whole. */
  String move() {
    return read(moveName);
  }

  String answer() {
    return answer;
  }

  private static String key(String name) {
    return Pattern.quote('"' + name + '"');
  }

  private String read(Pattern field) {
    Matcher found = field.matcher(json);
    return found.find()
        ? Json.parseOrMissing('"' + found.group(found.groupCount()) + '"').asText()
        : "";
  }
}
