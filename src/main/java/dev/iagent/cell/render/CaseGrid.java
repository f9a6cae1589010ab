package dev.iagent.cell.render;

import dev.iagent.cell.evals.Comparison;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A comparison's cases by its agents. A row unfolds to the verdicts and traces of its runs. However
 * many there are, the notebook stays small: failures get the room first, and then traces become
 * plain text.
 */
final class CaseGrid {
  static final int MAX_TRACE = 200_000;

  private static final int MAX_ROWS = 1_500;
  private static final int ROOM = 2_200_000;
  private static final int ROWS_AS_TEXT = 100;
  private static final int IN_VIEW = 30;
  private static final Html.Tag ROW = Style.QUIET_SUMMARY.style("display:flex;opacity:1");
  private static final Html.Tag CASE = Style.SPAN.style("flex:1;min-width:0;white-space:normal");
  private static final Html.Tag MARK =
      Style.SPAN.style("width:8em;text-align:right;white-space:normal");
  private static final Html.Tag PLAIN =
      Style.DIV.style("white-space:pre-wrap;font-family:monospace");

  private final Comparison comparison;
  private final Map<Comparison.Trial, Block> traces;
  private final Viewer viewer;
  private final Map<Comparison.Trial, Html> bodies = new HashMap<>();

  CaseGrid(Comparison comparison, Map<Comparison.Trial, Block> traces, Viewer viewer) {
    this.comparison = comparison;
    this.traces = traces;
    this.viewer = viewer;
  }

  Block draw() {
    Map<Integer, List<Comparison.TrialResult>> byCase =
        comparison.outcomes().stream()
            .filter(Comparison.TrialResult::hasEnded)
            .collect(
                Collectors.groupingBy(
                    each -> each.trial().row(), TreeMap::new, Collectors.toList()));
    List<List<Comparison.TrialResult>> rows = new ArrayList<>(byCase.values());
    if (rows.size() > IN_VIEW) {
      rows.sort(
          Comparator.comparing(runs -> runs.stream().allMatch(Comparison.TrialResult::passed)));
    }
    List<List<Comparison.TrialResult>> shown = rows.stream().limit(MAX_ROWS).toList();
    Map<Boolean, List<Comparison.TrialResult>> byPass =
        shown.stream()
            .flatMap(List::stream)
            .collect(Collectors.partitioningBy(Comparison.TrialResult::passed));
    share(byPass.getOrDefault(true, List.of()), share(byPass.getOrDefault(false, List.of()), ROOM));

    String title =
        viewer.say(
            rows.size() > IN_VIEW
                ? "Case (failed ones first; click for the traces)"
                : "Case (click for the traces)");
    Html head =
        Style.DIV
            .style("display:flex;font-weight:600")
            .of(
                CASE.of(title),
                Html.of(comparison.names().stream().map(name -> MARK.of(name)).toList()));
    List<Block> drawn = shown.stream().map(this::row).toList();
    String text =
        Stream.concat(
                Stream.of("Case | " + String.join(" | ", comparison.names())),
                drawn.stream().limit(ROWS_AS_TEXT).map(Block::text))
            .collect(Collectors.joining("\n"));
    Html list = Block.stack(drawn).html();
    return Block.stack(
        new Block(
            Html.of(
                head,
                rows.size() > IN_VIEW
                    ? Style.DIV.style("max-height:48em;overflow:auto").of(list)
                    : list),
            text),
        Layout.more(rows.size() - shown.size(), "… {#0} more case(s)", viewer));
  }

  /** Gives each run an equal part of the room, and returns what is left. */
  private int share(List<Comparison.TrialResult> runs, int room) {
    int left = room;
    for (int i = 0; i < runs.size(); i++) {
      Html body = body(runs.get(i), left / (runs.size() - i));
      bodies.put(runs.get(i).trial(), body);
      left = Math.max(0, left - size(body));
    }
    return left;
  }

  private Html body(Comparison.TrialResult outcome, int room) {
    IagentException failure = outcome.run().failure();
    Block verdicts =
        Block.stack(
            Block.of(Style.BOLD, outcome.trial().label()),
            failure == null ? Block.NONE : Layout.notice(viewer.say(failure.text())),
            Block.stack(
                outcome.verdicts().stream()
                    .map(verdict -> Scoreboard.draw(verdict, viewer))
                    .toList()));
    Block trace = traces.getOrDefault(outcome.trial(), Block.NONE);
    Block whole = Block.stack(verdicts, trace).inside(Style.INSET);
    if (!trace.isEmpty() && size(whole.html()) <= room) {
      return whole.html();
    }
    int characters = room;
    Html plain = PLAIN.of(Texts.cutMiddle(whole.text(), characters));
    while (size(plain) > room && characters > 100) {
      characters /= 2;
      plain = PLAIN.of(Texts.cutMiddle(whole.text(), characters));
    }
    return size(plain) > room ? Html.NONE : plain;
  }

  private Block row(List<Comparison.TrialResult> runs) {
    int number = runs.get(0).trial().row();
    String values =
        comparison
            .cases()
            .get(number)
            .valueStream()
            .map(value -> value.isValueNode() ? value.asText() : value.toString())
            .collect(Collectors.joining(" · "));
    String label = (number + 1) + ". " + Plain.oneLine(viewer.mask(values), 80);
    List<Block> marks =
        comparison.names().stream()
            .map(
                name ->
                    mark(runs.stream().filter(each -> each.trial().name().equals(name)).toList()))
            .toList();
    List<Html> inside =
        runs.stream()
            .sorted(Comparator.comparing(Comparison.TrialResult::passed))
            .map(each -> bodies.getOrDefault(each.trial(), Html.NONE))
            .toList();
    return new Block(
        Style.DETAILS.of(ROW.of(CASE.of(label), Block.stack(marks).html()), Html.of(inside)),
        label
            + " | "
            + marks.stream().map(Block::text).collect(Collectors.joining(" | "))
            + unmet(runs));
  }

  /** Plain text cannot unfold, so it has the first thing that went wrong. */
  private String unmet(List<Comparison.TrialResult> runs) {
    return runs.stream()
        .flatMap(
            run ->
                Stream.concat(
                    Stream.ofNullable(run.run().failure())
                        .map(failure -> viewer.say(failure.problem())),
                    run.verdicts().stream()
                        .filter(verdict -> !verdict.passed())
                        .map(verdict -> Scoreboard.draw(verdict, viewer).text())))
        .findFirst()
        .map(text -> "\n   " + Plain.oneLine(viewer.mask(text), 300))
        .orElse("");
  }

  /** "!" stands for runs that ended in an error. */
  private static Block mark(List<Comparison.TrialResult> runs) {
    long passed = runs.stream().filter(Comparison.TrialResult::passed).count();
    long counted = runs.stream().filter(Comparison.TrialResult::counts).count();
    String sign =
        counted == 0
            ? ""
            : (passed == counted ? "✓" : "✕")
                + (runs.size() > 1 ? " " + passed + "/" + counted : "");
    String all = runs.isEmpty() ? "–" : (sign + (counted < runs.size() ? " !" : "")).strip();
    Accent accent =
        passed < counted ? Accent.RED : counted < runs.size() ? Accent.AMBER : Accent.GREEN;
    return Block.of(accent.text(), all).inside(MARK);
  }

  private static int size(Html html) {
    return html.markup().getBytes(StandardCharsets.UTF_8).length;
  }
}
