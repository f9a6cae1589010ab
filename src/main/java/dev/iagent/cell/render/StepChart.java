package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Span;
import dev.iagent.agent.Usage;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pass rate of the forks from each step, beside what the original did there. It has a row for
 * each step, so that it grows downwards.
 */
public final class StepChart {
  private static final int CELLS_AS_TEXT = 10;
  private static final int MAX_DEED = 120;
  private static final int MAX_ERRORS = 3;
  private static final Html.Tag ROW =
      Style.DIV.style(
          "display:flex;gap:.7em;align-items:center;padding:.1em .4em;white-space:nowrap");
  private static final Html.Tag DECIDED =
      ROW.style("border-radius:.3em;background-color:" + Accent.AMBER.tint(.17));
  private static final Html.Tag STEP = Style.DIV.style("flex:none;width:2.6em;text-align:right");
  private static final Html.Tag RATE = Style.DIV.style("flex:none;width:24%");
  private static final Html.Tag COUNT = Style.DIV.style("flex:none;width:3.9em;text-align:right");
  private static final Html.Tag INTERVAL = Style.DIV.style("flex:none;width:6.6em;opacity:.68");
  private static final Html.Tag DEED = Style.ONE_LINE.style("flex:1;min-width:0");
  private static final Html.Tag WHOLE_DEED = DEED.style("white-space:normal");
  private static final Html.Tag TRACK =
      Style.DIV.style("height:.65em;background-color:" + Accent.GREY.tint(.17));
  private static final Html.Tag BAR =
      Style.DIV.style("height:100%;background-color:" + Accent.GREEN.solid());
  private static final Html.Tag WHISKER =
      Style.DIV.style("height:2px;margin-top:2px;background-color:" + Accent.GREY.solid());

  private final ComparisonView view;
  private final Comparison comparison;
  private final Viewer viewer;
  private final Map<String, Span> requests = new HashMap<>();
  private final List<Html> rows = new ArrayList<>();
  private final Table asText =
      Table.of(
          Table.Column.number(Text.of("Step")),
          Table.Column.text(Text.of("Forks from before it")),
          Table.Column.number(Text.of("Passed")),
          Table.Column.text(Text.of("95% interval")),
          Table.Column.text(Text.of("What the original did")));

  /** {@code original} has the requests and calls of the run that was forked. */
  public StepChart(ComparisonView view, List<Span> original, Viewer viewer) {
    this.view = view;
    this.comparison = view.comparison();
    this.viewer = viewer;
    for (Span span : original) {
      if (span.input() instanceof Event.RequestStarted request) {
        requests.put(String.valueOf(request.step()), span);
      }
    }
  }

  /** {@code ending} is the original under the same checks. */
  public Output draw(Comparison.TrialResult ending, List<Integer> decided, List<Text> findings) {
    rows.add(
        ROW.style("opacity:.68;align-items:flex-end;white-space:normal")
            .of(
                STEP.of(viewer.say("Step")),
                RATE.of(viewer.say("Forks from before it")),
                COUNT.of(viewer.say("Passed")),
                INTERVAL.style("opacity:1").of(viewer.say("95% interval")),
                WHOLE_DEED.of(viewer.say("What the original did"))));
    List<Comparison.Score> scores = comparison.scores();
    scores.forEach(score -> row(score, decided.contains(Integer.valueOf(score.name()))));
    Block end = view.status(ending);
    rows.add(
        ROW.of(
            STEP.of(viewer.say("End")),
            RATE.of(),
            COUNT.of(),
            INTERVAL.of(),
            WHOLE_DEED.of(end.html())));
    asText.row(viewer.say("End"), "", "", "", end.text());
    Block chart = new Block(Html.of(rows), asText.block(Style.TABLE, viewer).text());
    return Block.stack(
            view.progress(),
            Block.stack(findings.stream().map(this::finding).toList()),
            errors(),
            chart.inside(Style.PARAGRAPH),
            runs(scores))
        .output();
  }

  private Block finding(Text sentence) {
    String words = viewer.say(sentence);
    return new Block(Style.LINE_OF_TEXT.of(Layout.withCode(words)), words);
  }

  private Block errors() {
    return Block.stack(
        comparison.failures().stream()
            .map(failure -> viewer.say(failure.text()))
            .distinct()
            .limit(MAX_ERRORS)
            .map(Layout::notice)
            .toList());
  }

  private void row(Comparison.Score score, boolean decided) {
    boolean hasRuns = score.runs() > 0;
    Block bar = hasRuns ? bar(score) : Block.NONE;
    String count = hasRuns ? score.passes() + "/" + score.runs() : "–";
    String interval = hasRuns ? viewer.say(Scoreboard.interval(score)) : "";
    Block badge = decided ? Layout.badge(Accent.AMBER, viewer.say("decided")) : Block.NONE;
    Block deed = deed(Objects.requireNonNull(requests.get(score.name())));
    rows.add(
        (decided ? DECIDED : ROW)
            .of(
                STEP.of(score.name()),
                RATE.of(bar.html()),
                COUNT.of(count),
                INTERVAL.of(interval),
                (decided ? WHOLE_DEED : DEED).of(deed.html()),
                badge.html()));
    asText.row(
        score.name(), bar.text(), count, interval, (badge.text() + " " + deed.text()).strip());
  }

  /** The line under the bar is the interval. */
  private static Block bar(Comparison.Score score) {
    double rate = (double) score.passes() / score.runs();
    long from = Math.round(100 * score.bound(false));
    long width = Math.round(100 * score.bound(true)) - from;
    int filled = (int) Math.round(CELLS_AS_TEXT * rate);
    return new Block(
        Html.of(
            TRACK.of(BAR.style("width:" + Math.round(100 * rate) + "%").of()),
            WHISKER.style("margin-left:" + from + "%;width:" + width + "%").of()),
        "█".repeat(filled) + "░".repeat(CELLS_AS_TEXT - filled));
  }

  private Block deed(Span request) {
    Message.Assistant said = request.reply().map(Reply::message).orElse(null);
    if (said == null) {
      return Block.of(Style.QUIET, viewer.say("no reply"));
    }
    if (said.calls().isEmpty()) {
      return Block.of(
          Style.SPAN, viewer.say("“{0}”", Markdown.gist(viewer.mask(said.text()), MAX_DEED)));
    }
    List<Block> calls =
        said.calls().stream().map(call -> CallCard.brief(call, request, viewer)).toList();
    return new Block(
        Html.of(
            calls.stream()
                .map(call -> Style.SPAN.style("margin-right:1em").of(call.html()))
                .toList()),
        Plain.oneLine(calls.stream().map(Block::text).collect(Collectors.joining("; ")), MAX_DEED));
  }

  /** Plain text cannot fold, so it has only what they came to. */
  private Block runs(List<Comparison.Score> scores) {
    List<Comparison.TrialResult> all = comparison.outcomes();
    Usage usage =
        all.stream().map(each -> each.run().totals().usage()).reduce(Usage.NONE, Usage::plus);
    long tokens = usage.input() + usage.output();
    Double dollars = usage.dollars();
    String facts =
        Stream.of(
                view.models(),
                tokens == 0 ? "" : viewer.say("{#0} token(s)", tokens),
                dollars == null ? "" : Formats.dollars(dollars))
            .filter(fact -> !fact.isEmpty())
            .collect(Collectors.joining(" · "));
    List<Html> steps = scores.stream().map(score -> runsFrom(score, all)).toList();
    return new Block(
        Layout.aside(viewer.say("The forks, by step"), Html.of(facts), false, Html.of(steps)),
        facts);
  }

  private Html runsFrom(Comparison.Score score, List<Comparison.TrialResult> all) {
    List<Html> runs =
        all.stream()
            .filter(each -> each.trial().name().equals(score.name()))
            .map(each -> view.run(each).html())
            .toList();
    return runs.isEmpty()
        ? Html.NONE
        : Layout.aside(
            viewer.say("From step {0}", score.name()),
            Html.of(score.passes() + "/" + score.runs()),
            false,
            Style.INSET.of(runs));
  }
}
