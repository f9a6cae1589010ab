package dev.iagent.cell.render;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import dev.iagent.cell.render.Html.Tag;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The lines that differ between two texts, with a few around them. */
final class Diff {
  private static final int CONTEXT = 3;
  // The shortest diff can take as many comparisons as there are lines, for each edit.
  private static final int MAX_COMPARISONS = 3_000_000;
  private static final int CHARACTERS_IN_A_COMPARISON = 200;

  private final List<String> after;
  private final List<AbstractDelta<String>> deltas;
  private final List<Listing.Line> rows = new ArrayList<>();
  private final StringJoiner text = new StringJoiner("\n");
  private int room = Listing.MAX_LINES;
  private int changesShown;

  Diff(String before, String after) {
    this.after = after.lines().toList();
    this.deltas = compare(before.lines().toList(), this.after);
    layOut();
  }

  /** "+2 −1". */
  Block tally() {
    String added = "+" + Texts.number(added());
    String removed = "−" + Texts.number(removed());
    return new Block(
        Style.SPAN.of(Accent.GREEN.bold().of(added), " ", Accent.RED.bold().of(removed)),
        added + " " + removed);
  }

  Block lines(Viewer viewer) {
    if (deltas.isEmpty()) {
      return Block.of(
              Style.QUIET,
              viewer.say("The lines read the same; their endings or hidden parts differ."))
          .inside(Style.INSET);
    }

    return Block.stack(
        new Block(Listing.columns(rows), text.toString()),
        Layout.more(added() + removed() - changesShown, "… {#0} more changed line(s)", viewer));
  }

  private int added() {
    return deltas.stream().mapToInt(delta -> delta.getTarget().size()).sum();
  }

  private int removed() {
    return deltas.stream().mapToInt(delta -> delta.getSource().size()).sum();
  }

  private void layOut() {
    int done = 0;
    for (int i = 0; i < deltas.size() && room > 0; i++) {
      Chunk<String> target = deltas.get(i).getTarget();
      int start = Math.max(done, target.getPosition() - CONTEXT);
      if (start > done && i > 0) {
        addRun(Style.DIV, " ", List.of("⋯"), null);
      }
      addRun(Style.DIV, " ", after.subList(start, target.getPosition()), start);
      addChange(deltas.get(i).getSource().getLines(), target);
      int end = target.getPosition() + target.size();
      int next = i + 1 < deltas.size() ? deltas.get(i + 1).getTarget().getPosition() : after.size();
      done = Math.min(end + CONTEXT, next);
      addRun(Style.DIV, " ", after.subList(end, done), end);
    }
  }

  private void addChange(List<String> removed, Chunk<String> added) {
    // A long removal must leave room to show what took its place.
    int removals = Math.min(removed.size(), Math.max(room / 2, room - added.size()));
    int roomBefore = room;
    addRun(Style.changedLines(Accent.RED), "-", removed.subList(0, removals), null);
    addRun(Style.changedLines(Accent.GREEN), "+", added.getLines(), added.getPosition());
    changesShown += roomBefore - room;
  }

  private void addRun(Tag tag, String sign, List<String> lines, @Nullable Integer firstIndex) {
    for (int i = 0; i < lines.size() && room > 0; i++, room--) {
      String line = Listing.shortened(lines.get(i));
      String number = firstIndex == null ? "" : String.valueOf(firstIndex + i + 1);
      rows.add(new Listing.Line(tag, number, sign.replace('-', '−'), Html.of(line)));
      text.add(sign + " " + line);
    }
  }

  private static List<AbstractDelta<String>> compare(List<String> before, List<String> after) {
    try {
      return DiffUtils.diff(before, after, new LimitedEquality()).getDeltas();
    } catch (TooMuchWork e) {
      return List.of(rewrite(before, after));
    }
  }

  /** Treats everything from the first difference to the last as replaced. */
  private static AbstractDelta<String> rewrite(List<String> before, List<String> after) {
    int shorter = Math.min(before.size(), after.size());
    int head = 0;
    while (head < shorter && before.get(head).equals(after.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && before.get(before.size() - 1 - tail).equals(after.get(after.size() - 1 - tail))) {
      tail++;
    }
    return new ChangeDelta<>(
        new Chunk<>(head, before.subList(head, before.size() - tail)),
        new Chunk<>(head, after.subList(head, after.size() - tail)));
  }

  private static final class TooMuchWork extends RuntimeException {}

  private static final class LimitedEquality implements BiPredicate<String, String> {
    private long comparisons;

    @Override
    public boolean test(String one, String other) {
      comparisons += 1 + Math.min(one.length(), other.length()) / CHARACTERS_IN_A_COMPARISON;
      if (comparisons > MAX_COMPARISONS) {
        throw new TooMuchWork();
      }
      return one.equals(other);
    }
  }
}
