package dev.iagent.tool.search;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.ToolResult;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.TextFile;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Keeps the first lines of a search's result, counts the rest, and says what was left out. */
final class Findings {
  private static final int MAX_LINES = 200;
  private static final int MAX_CHARACTERS = 16_000;
  private static final int MAX_ENCODINGS = 5;

  private final StringBuilder shown = new StringBuilder();
  private final Map<String, Long> skipped = new TreeMap<>();
  private final Set<String> notices = new LinkedHashSet<>();
  private final List<String> encodings = new ArrayList<>();
  private long otherGuesses;
  private long shownCount;
  private long count;

  void add(String line) {
    count++;
    if (shownCount < MAX_LINES && shown.length() < MAX_CHARACTERS) {
      // A file's name can hold a line break.
      shown.append(line.replace("\n", "\\n")).append('\n');
      shownCount++;
    }
  }

  long count() {
    return count;
  }

  /** Counts one more of a kind of thing that was passed over, such as "binary file". */
  void skip(String kind) {
    skipped.merge(kind, 1L, Long::sum);
  }

  /** Names a guessed encoding for the first files that match, and counts the other guesses. */
  void searched(TextFile file, boolean hasMatch) {
    if (file.isAssumed() && hasMatch && encodings.size() < MAX_ENCODINGS) {
      encodings.add(file.guess().english());
      notice(TextFile.ADVICE.english());
    } else if (file.isAssumed()) {
      otherGuesses++;
    }
  }

  void notice(String sentence) {
    notices.add(sentence);
  }

  /** {@code counted} says how many there are, and of what. */
  ToolResult result(@Template String counted) {
    Text total = Text.of(counted, count);
    var footer = new StringJoiner(" ", "[", "]");
    footer.add(shownCount < count ? total + ", cut to the first " + shownCount + "." : total + ".");
    if (!skipped.isEmpty()) {
      footer.add(
          skipped.entrySet().stream()
              .map(kind -> Texts.count(kind.getValue(), kind.getKey()))
              .collect(joining(", ", "Skipped ", ".")));
    }
    encodings.forEach(footer::add);
    if (otherGuesses > 0) {
      footer.add("An encoding is assumed for " + Texts.count(otherGuesses, "other file") + ".");
    }
    notices.forEach(footer::add);
    return ToolResult.ok(total, shown + footer.toString());
  }
}
