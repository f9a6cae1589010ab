package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.OverBudget;
import dev.iagent.agent.Span;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Draws a comparison: a progress bar, which gives way to the scores and the folded runs. */
public final class ComparisonView {
  private static final int MAX_CHARACTERS_OF_TRACES = 8_000_000;

  private final Comparison comparison;
  private Trace cell;
  private Viewer viewer;
  private final Map<Comparison.Trial, Block> traces = new ConcurrentHashMap<>();
  private final Map<String, Set<String>> models = new ConcurrentHashMap<>();
  private final AtomicLong keptCharacters = new AtomicLong();

  public ComparisonView(Comparison comparison, Trace cell) {
    this.comparison = comparison;
    this.cell = cell;
    this.viewer = cell.viewer();
  }

  public Comparison comparison() {
    return comparison;
  }

  /** Goes on in another cell, with the runs that count. */
  public void reopenIn(Trace other) {
    cell = other;
    viewer = other.viewer();
    comparison.reopen();
  }

  /** Draws a trial that has ended. Of thousands, only the text of the later ones is kept. */
  public Comparison.TrialResult keep(Comparison.TrialResult outcome, Span root) {
    int share =
        comparison.cases().isEmpty()
            ? MAX_CHARACTERS_OF_TRACES / comparison.size()
            : CaseGrid.MAX_TRACE;
    Block drawn = new SpanView(viewer, cell::isTimed, any -> true).whole(root, share);
    boolean hasRoom =
        keptCharacters.addAndGet(drawn.html().markup().length()) <= 2L * MAX_CHARACTERS_OF_TRACES;
    traces.put(
        outcome.trial(),
        hasRoom
            ? drawn
            : new Block(Html.NONE, Texts.cutMiddle(drawn.text(), CaseGrid.MAX_TRACE / 10)));
    root.children()
        .flatMap(run -> RunFrame.player(run).stream())
        .findFirst()
        .filter(any -> outcome.counts())
        .ifPresent(
            model ->
                models
                    .computeIfAbsent(outcome.trial().name(), any -> ConcurrentHashMap.newKeySet())
                    .add(viewer.say(model)));
    return outcome;
  }

  public synchronized void showProgress() {
    cell.showForNow(progress());
  }

  public void showResults() {
    Block scores =
        Scoreboard.draw(comparison, this::models, cell.isTimed(), viewer).inside(Style.HEADER);
    List<Block> runs =
        comparison.cases().isEmpty()
            ? comparison.outcomes().stream().map(this::run).toList()
            : List.of(new CaseGrid(comparison, traces, viewer).draw());
    cell.show(Block.stack(progress(), scores, Block.stack(runs)).output());
  }

  Block progress() {
    long passed = comparison.passed();
    long failed = comparison.failed();
    long errors = comparison.errors();
    String words =
        viewer.say(
                "{0} of {#1} run(s) done: {2} passed, {3} failed",
                passed + failed + errors, comparison.size(), passed, failed)
            + (errors == 0 ? "" : " · " + viewer.say("Errors, not counted") + ": " + errors);
    Html bar =
        Style.BAR.of(
            share(Accent.GREEN, passed),
            share(Accent.RED, failed),
            share(Accent.AMBER, errors),
            share(Accent.GREY, comparison.size() - passed - failed - errors));
    return new Block(Html.of(Style.BOLD.of(words), bar), words);
  }

  private Html share(Accent accent, long runs) {
    return runs == 0 ? Html.NONE : Style.share(accent, 100 * runs / comparison.size()).of();
  }

  /** Whoever gave the first reply of a run that counts. */
  String models() {
    return models.values().stream().flatMap(Set::stream).distinct().sorted().collect(joining(", "));
  }

  private String models(Comparison.Score score) {
    return models.getOrDefault(score.name(), Set.of()).stream().sorted().collect(joining(", "));
  }

  Block run(Comparison.TrialResult outcome) {
    String label = outcome.trial().label();
    Block status = status(outcome);
    String facts =
        viewer.say("{#0} step(s)", outcome.run().totals().steps())
            + (cell.isTimed() ? " · " + Formats.duration(outcome.run().took()) : "");
    IagentException failure = outcome.run().failure();
    Block body =
        Block.stack(
            failure == null ? Block.NONE : Layout.notice(viewer.say(failure.text())),
            Block.stack(
                outcome.verdicts().stream()
                    .map(verdict -> Scoreboard.draw(verdict, viewer))
                    .toList()),
            traces.getOrDefault(outcome.trial(), Block.NONE));
    return Layout.panel(
        new Block(Html.of(Style.TURN.of(label), status.html()), label + "  " + status.text()),
        Block.of(Style.QUIET, facts),
        false,
        body.inside(Style.INSET));
  }

  Block status(Comparison.TrialResult outcome) {
    if (!outcome.hasEnded()) {
      return Block.of(
          Style.QUIET,
          viewer.say(
              outcome.run().failure() instanceof OverBudget
                  ? "stopped by max_cost, and not counted"
                  : "interrupted, and not counted"));
    }
    if (outcome.passed()) {
      return Block.of(Accent.GREEN.text(), viewer.say("✓ passed"));
    }
    IagentException failure = outcome.run().failure();
    if (failure != null && outcome.isError()) {
      return Block.of(Accent.AMBER.text(), viewer.say("! error: {0}", failure.problem()));
    }
    String unmet = String.join("; ", outcome.unmet());
    return Block.of(
        Accent.RED.text(),
        viewer.say("✕ failed: {0}", failure == null ? unmet : failure.problem()));
  }
}
