package dev.iagent.render;

import dev.iagent.core.Texts;
import dev.iagent.core.Usage;
import dev.iagent.evals.Check;
import dev.iagent.evals.Comparison;
import dev.iagent.evals.Score;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** A comparison's figures, with a column for each agent or model. */
final class Scoreboard {
  private static final String NOTHING = "–";

  private final List<Score> scores;
  private final Table table;

  private Scoreboard(List<Score> scores) {
    this.scores = scores;
    this.table =
        Table.of(
            Stream.concat(
                    Stream.of(Table.Column.text("")),
                    scores.stream().map(score -> Table.Column.number(score.name())))
                .toArray(Table.Column[]::new));
  }

  static Block draw(Comparison comparison, Function<Score, String> model) {
    var board = new Scoreboard(comparison.scores());
    board.row("Pass rate", Scoreboard::passRate);
    for (Check check : comparison.checks()) {
      board.row("· " + check.title(), score -> score.passes(check) + "/" + score.runs());
    }
    board.row("Steps per run", Scoreboard::steps);
    board.row("Tokens per run", Scoreboard::tokens);
    board.row("Cost per run", Scoreboard::cost);
    board.row("Time per run", score -> Formats.duration(score.took().dividedBy(score.runs())));
    board.row("Model", model);
    return board.table.block(Style.TABLE);
  }

  private void row(String label, Function<Score, String> figure) {
    Stream<String> figures =
        scores.stream().map(score -> score.runs() == 0 ? NOTHING : figure.apply(score));
    table.row(Stream.concat(Stream.of(label), figures).toArray(String[]::new));
  }

  private static String passRate(Score score) {
    long percent = Math.round(100.0 * score.passes() / score.runs());
    return score.passes() + "/" + score.runs() + " (" + percent + "%)";
  }

  private static String steps(Score score) {
    return String.format(Locale.ROOT, "%.1f", (double) score.totals().steps() / score.runs());
  }

  // Scripted replies, and some servers, have no counts.
  private static String tokens(Score score) {
    Usage usage = score.totals().usage();
    double all = usage.input() + usage.output();
    return all == 0 ? NOTHING : Texts.number(Math.round(all / score.runs()));
  }

  private static String cost(Score score) {
    Double dollars = score.totals().usage().dollars();
    return dollars == null ? "unknown" : Formats.dollars(dollars / score.runs());
  }
}
