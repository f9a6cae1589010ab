package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** The header and the footer of a run. */
final class RunFrame {
  private RunFrame() {}

  /** Who plays the model, for a place that has no room for a header. */
  static String player(Event.RunStarted run) {
    return model(run) + (run.recording() == null ? "" : " (replayed)");
  }

  private static String model(Event.RunStarted run) {
    return run.model() + (run.host().isEmpty() ? "" : " @ " + run.host());
  }

  /** The details are left out while they stay the same, but never who plays the model. */
  static Block header(
      Event.RunStarted run, Predicate<String> isNews, boolean isSteady, Viewer viewer) {
    String who = run.agent() == null ? model(run) : run.agent() + " · " + model(run);
    Block badge =
        run.recording() == null ? Block.NONE : Layout.badge(Accent.AMBER, viewer.say("replayed"));
    // A temporary folder's name tells a reader nothing, and differs at every run.
    String place =
        run.workspaceIsTemporary()
            ? "in a temporary folder"
            : run.recording() == null ? "in " + Formats.path(run.workspace()) : "in the workspace";
    String details = details(run, isSteady);
    boolean inFull = isNews.test(run.workspace() + details);
    String where = inFull ? " " + viewer.say(place) + " " : " ";
    var title =
        new Block(
            Style.DIV.of(Style.BOLD.of(who), Style.WHERE.of(where), badge.html()),
            (who + where + badge.text()).strip());
    return Block.stack(
            title, inFull ? Block.of(Style.SMALL_PRINT, viewer.say(details)) : Block.NONE)
        .inside(Style.HEADER);
  }

  private static String details(Event.RunStarted run, boolean isSteady) {
    var details = new StringJoiner(" · ");
    if (run.recording() != null) {
      details.add("from " + run.recording());
    }
    if (run.toolsLeftOut() > 0) {
      details.add(
          "a few tools in short, for a small model (--tools all adds " + run.toolsLeftOut() + ")");
    }
    details.add(run.sandbox());
    if (run.recording() == null && !isSteady) {
      details.add("log: " + Formats.path(run.log()));
    }
    return details.toString();
  }

  static Block footer(Event.RunEnded end, boolean isTimed, Viewer viewer) {
    Block verdict =
        end.answered()
            ? Block.of(Accent.GREEN.bold(), viewer.say("✓ Done"))
            : Block.of(Accent.RED.bold(), viewer.say("✕ Stopped"));
    List<Block> figures = figures(end, viewer);
    if (!isTimed) {
      return Layout.row(
          verdict,
          new Block(
              Style.FIGURES.of(Block.stack(figures).html()),
              figures.stream().map(Block::text).collect(joining(" · "))));
    }
    figures.add(figure(Formats.duration(end.took()), viewer.say("total")));
    Totals totals = end.totals();
    String model = Formats.duration(totals.modelTime());
    String tools = Formats.duration(totals.toolTime());
    Html legend =
        Style.LEGEND.of(
            key(Accent.VIOLET, viewer.say("Model"), model),
            key(Accent.BLUE, viewer.say("Tools"), tools));
    Html html = Style.FIGURES.of(Block.stack(figures).html(), legend, bar(totals));
    String text = figures.stream().map(Block::text).collect(joining(" · "));
    return Layout.row(
        verdict,
        new Block(html, text + " " + viewer.say("(model " + model + ", tools " + tools + ")")));
  }

  private static List<Block> figures(Event.RunEnded end, Viewer viewer) {
    int steps = end.totals().steps();
    Usage usage = end.totals().usage();
    var figures = new ArrayList<Block>();
    figures.add(figure(Texts.number(steps), viewer.say(steps == 1 ? "step" : "steps")));
    // Scripted replies, and some servers, have no counts.
    if (usage.input() + usage.output() > 0) {
      figures.add(figure(Texts.number(usage.input()), viewer.say("tokens in")));
      if (usage.cachedInput() > 0) {
        figures.add(figure(Texts.number(usage.cachedInput()), viewer.say("cached")));
      }
      figures.add(figure(Texts.number(usage.output()), viewer.say("out")));
    }
    if (usage.dollars() != null) {
      figures.add(figure(Formats.dollars(usage.dollars()), viewer.say("cost")));
    }
    return figures;
  }

  private static Block figure(String value, String unit) {
    return new Block(
        Style.SPAN.of(Style.BOLD.of(value), " ", Style.QUIET.of(unit)), value + " " + unit);
  }

  private static Html key(Accent accent, String name, String time) {
    return Style.SPAN.of(Style.swatch(accent).of(), name, " ", Style.QUIET.of(time));
  }

  private static Html bar(Totals totals) {
    long all = totals.modelTime().plus(totals.toolTime()).toNanos();
    if (all == 0) {
      return Html.NONE;
    }
    long model = Math.round(100.0 * totals.modelTime().toNanos() / all);
    return Style.BAR.of(share(Accent.VIOLET, model), share(Accent.BLUE, 100 - model));
  }

  private static Html share(Accent accent, long percent) {
    return percent == 0 ? Html.NONE : Style.share(accent, percent).of();
  }

  /** A reply's words, or else the names of the tools that it calls. */
  static String gist(Reply reply) {
    Message.Assistant said = reply.message();
    return said.text().isBlank()
        ? said.calls().stream().map(call -> "`" + call.name() + "`").collect(joining(", "))
        : said.text();
  }

  /** What a folded run must still say of a reply; empty if nothing. */
  static String mark(Reply reply) {
    return switch (reply.origin()) {
      case LIVE, REPLAYED -> "";
      case LIVE_AFTER_MISS -> " · not in the recording";
      case REPLAYED_NEAREST, REPLAYED_OUT_OF_ORDER -> " · differs from the recording";
    };
  }
}
