package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the recorded turn that stands for a task or a request, when none is quite the same. */
final class NearestRequest {
  private static final Pattern WORD = Pattern.compile("\\p{IsHan}|[\\p{L}\\p{N}&&[^\\p{IsHan}]]+");
  private static final Pattern NUMBER = Pattern.compile("\\d");

  private NearestRequest() {}

  /**
   * Finds the nearest turn to a request from code. Its earlier replies must be equal. Unless it is
   * {@code reworded}, so must the words of its first user message, in any order. Later user
   * messages may differ, since frameworks put times and results there. The least played turn wins a
   * tie.
   */
  static Optional<RecordedTurn> find(
      List<RecordedTurn> turns,
      TaskIdentity.Key asked,
      boolean reworded,
      ToIntFunction<RecordedTurn> timesPlayed) {
    List<JsonNode> outline = outline(asked, reworded);
    Set<String> words = words(asked);
    return turns.stream()
        .filter(turn -> turn.key().isOfCode() && outline(turn.key(), reworded).equals(outline))
        .min(
            Comparator.<RecordedTurn, Boolean>comparing(
                    turn -> !turn.key().instructions().equals(asked.instructions()))
                .thenComparingLong(
                    turn ->
                        unshared(words, words(turn.key()), word -> !NUMBER.matcher(word).find()))
                .thenComparingInt(timesPlayed)
                .thenComparingLong(turn -> unshared(words, words(turn.key()), word -> true)));
  }

  /**
   * For a task that has been reworded: the most alike in words, or else the one that comes next.
   */
  static Optional<RecordedTurn> findTask(List<RecordedTurn> turns, TaskIdentity.Key asked) {
    Set<String> words = words(asked.prompt());
    return turns.stream()
        .filter(turn -> asked.isPlainTask() && turn.key().isPlainTask())
        .filter(turn -> !turn.key().prompt().startsWith("%context"))
        .min(
            Comparator.comparingDouble(
                turn -> {
                  Set<String> theirs = words(turn.key().prompt());
                  double unlike =
                      unshared(words, theirs, word -> true) / (words.size() + theirs.size() + 1.0);
                  return unlike
                      - (turn.key().agent().equals(asked.agent())
                              && turn.key().past().equals(asked.past())
                          ? 0.2
                          : 0);
                }));
  }

  /** For showing a difference: the one that agrees the longest with what is asked. */
  static Optional<RecordedTurn> byStart(List<RecordedTurn> turns, TaskIdentity.Key asked) {
    Comparator<TaskIdentity.Key> nearness =
        Comparator.<TaskIdentity.Key, Boolean>comparing(key -> key.isOfCode() == asked.isOfCode())
            .thenComparing(key -> key.prompt().equals(asked.prompt()))
            .thenComparing(key -> key.past().equals(asked.past()))
            .thenComparing(key -> ReplayDifference.sharedStart(key.prompt(), asked.prompt()));
    return turns.stream().max(Comparator.comparing(RecordedTurn::key, nearness));
  }

  private static List<JsonNode> outline(TaskIdentity.Key key, boolean reworded) {
    List<JsonNode> script = key.script();
    return Stream.concat(
            script.stream()
                .filter(line -> line.has("prompt"))
                .limit(reworded ? 0 : 1)
                .map(line -> Json.of(new TreeSet<>(words(line.path("prompt").asText())))),
            script.stream().filter(line -> !line.has("prompt")))
        .toList();
  }

  private static Set<String> words(TaskIdentity.Key key) {
    return words(key.instructions() + " " + key.script());
  }

  private static Set<String> words(String text) {
    return WORD.matcher(text).results().map(MatchResult::group).collect(Collectors.toSet());
  }

  private static long unshared(Set<String> some, Set<String> others, Predicate<String> counts) {
    return Stream.concat(some.stream(), others.stream())
        .filter(word -> some.contains(word) != others.contains(word))
        .filter(counts)
        .count();
  }
}
