package dev.iagent.cell.render;

import dev.iagent.agent.Usage;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** A comparison's figures, with a column for each agent or model. */
public final class Scoreboard {
  private static final String NOTHING = "–";

  private final List<Comparison.Score> scores;
  private final Table table;

  private Scoreboard(List<Comparison.Score> scores) {
    this.scores = scores;
    this.table =
        Table.of(
            Stream.concat(
                    Stream.of(Table.Column.text(Text.NONE)),
                    scores.stream().map(score -> Table.Column.number(Text.verbatim(score.name()))))
                .toArray(Table.Column[]::new));
  }

  static Block draw(
      Comparison comparison,
      Function<Comparison.Score, String> model,
      boolean isTimed,
      Viewer viewer) {
    var board = new Scoreboard(comparison.scores());
    board.row(viewer.say("Pass rate"), Scoreboard::passRate);
    board.row(viewer.say("95% interval"), score -> viewer.say(interval(score)));
    if (comparison.errors() > 0) {
      board.table.row(
          Stream.concat(
                  Stream.of(viewer.say("Errors, not counted")),
                  board.scores.stream().map(score -> Texts.number(score.errors())))
              .toArray(String[]::new));
    }
    for (Check check : comparison.checks()) {
      board.row("· " + check.title(), score -> score.passes(check) + "/" + score.runs());
    }
    board.row(viewer.say("Steps per run"), Scoreboard::steps);
    board.row(viewer.say("Tokens per run"), Scoreboard::tokens);
    board.row(viewer.say("Cost per run"), score -> viewer.say(cost(score)));
    if (isTimed) {
      board.row(
          viewer.say("Time per run"),
          score -> Formats.duration(score.took().dividedBy(score.runs())));
    }
    board.row(viewer.say("Model"), model);
    return board.table.block(Style.TABLE, viewer);
  }

  private void row(String label, Function<Comparison.Score, String> figure) {
    Stream<String> figures =
        scores.stream().map(score -> score.runs() == 0 ? NOTHING : figure.apply(score));
    table.row(Stream.concat(Stream.of(label), figures).toArray(String[]::new));
  }

  private static String passRate(Comparison.Score score) {
    long percent = Math.round(100.0 * score.passes() / score.runs());
    return score.passes() + "/" + score.runs() + " (" + percent + "%)";
  }

  static Text interval(Comparison.Score score) {
    return Text.of(
        "{0}% to {1}%", Math.round(100 * score.bound(false)), Math.round(100 * score.bound(true)));
  }

  private static String steps(Comparison.Score score) {
    return String.format(Locale.ROOT, "%.1f", (double) score.totals().steps() / score.runs());
  }

  // Scripted replies, and some servers, have no counts.
  private static String tokens(Comparison.Score score) {
    Usage usage = score.totals().usage();
    double all = usage.input() + usage.output();
    return all == 0 ? NOTHING : Texts.number(Math.round(all / score.runs()));
  }

  private static Text cost(Comparison.Score score) {
    Double dollars = score.totals().usage().dollars();
    return dollars == null
        ? Text.of("unknown")
        : Text.verbatim(Formats.dollars(dollars / score.runs()));
  }

  /** A pass, or a failure that the learner has yet to put right. */
  public static Output gently(Check.Verdict verdict, String hint, Viewer viewer) {
    if (hint.isEmpty()) {
      return (verdict.passed()
              ? draw(verdict, viewer)
              : line(Accent.AMBER, "○ Not yet:", verdict, viewer))
          .output();
    }
    // A hint says it in a teacher's words, so the check itself is folded away.
    String mark = viewer.say(verdict.passed() ? "✓ Passed" : "○ Not yet:");
    String advice = verdict.passed() ? "" : " " + hint;
    Html title =
        Html.of(
            (verdict.passed() ? Accent.GREEN : Accent.AMBER).bold().of(mark),
            Layout.withCode(advice));
    String found = verdict.found().isEmpty() ? "" : " · " + viewer.say(verdict.found());
    Block check = Block.of(Style.MONO, verdict.title() + found).inside(Style.INSET);
    return new Block(
            Layout.fold(Style.DETAILS, false, Style.HINT.of(title), check.html()), mark + advice)
        .output();
  }

  static Block draw(Check.Verdict verdict, Viewer viewer) {
    return verdict.passed()
        ? line(Accent.GREEN, "✓ Passed:", verdict, viewer)
        : line(Accent.RED, "✕ Failed:", verdict, viewer);
  }

  private static Block line(
      Accent accent, @Template String verdictWord, Check.Verdict verdict, Viewer viewer) {
    String mark = viewer.say(verdictWord);
    String title = verdict.title();
    String found = verdict.found().isEmpty() ? "" : " · " + viewer.say(verdict.found());
    Html claim = accent.text().of(Style.BOLD.of(mark), " ", Style.MONO.of(title));
    return new Block(Style.LINE_OF_TEXT.of(claim, found), mark + " " + title + found);
  }
}
