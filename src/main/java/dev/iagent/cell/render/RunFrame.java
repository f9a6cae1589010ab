package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Span;
import dev.iagent.agent.Totals;
import dev.iagent.agent.Usage;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What stands around a run: its header and footer or, inside another, its frame. */
final class RunFrame {
  private static final int GIST = 120;
  private static final int BRIEF = 20_000;
  private static final Html.Tag BRIEF_TEXT =
      Style.DIV.style("white-space:pre-wrap;margin:0 0 .5em 1.2em");

  private RunFrame() {}

  /**
   * Who plays the model, for a place that has no room for a header; empty if the run was refused.
   */
  static Optional<Text> player(Span run) {
    return run.notes(Event.Header.class)
        .findFirst()
        .map(Event.Header::source)
        .map(
            source ->
                Text.of(source.recording() == null ? "{0}" : "{0} (replayed)", model(source)));
  }

  private static Text model(Event.Source source) {
    return source.host().isEmpty()
        ? Reply.nameOf(source.model())
        : Text.verbatim(source.model() + " @ " + source.host());
  }

  /** The details are left out while they stay the same, but never who plays the model. */
  static Block header(Event.Header run, Predicate<String> isNews, boolean isSteady, Viewer viewer) {
    String who =
        Stream.of(run.agent(), viewer.say(model(run.source())))
            .filter(name -> !name.isEmpty())
            .collect(joining(" · "));
    String recording = run.source().recording();
    Block badge =
        recording == null ? Block.NONE : Layout.badge(Accent.AMBER, viewer.say("replayed"));
    Event.Place place = run.place();
    if (place == null) {
      return who.isEmpty() ? Block.NONE : Block.of(Style.BOLD, who).inside(Style.HEADER);
    }
    // A temporary folder's name tells a reader nothing, and differs at every run.
    Text folder =
        Text.of(
            place.isTemporary()
                ? "in a temporary folder"
                : recording == null ? "in {0}" : "in the workspace",
            Formats.path(place.workspace()));
    Text details =
        Text.join(
            " · ",
            List.of(
                recording == null ? Text.NONE : Text.of("from {0}", recording),
                place.toolsLeftOut() == 0
                    ? Text.NONE
                    : Text.of(
                        "a few tools in short, for a small model (--tools all adds {0})",
                        place.toolsLeftOut()),
                place.sandbox(),
                recording != null || isSteady
                    ? Text.NONE
                    : Text.of("log: {0}", Formats.path(place.log()))));
    boolean inFull = isNews.test(place.workspace() + details.english());
    String where = inFull ? " " + viewer.say(folder) + " " : " ";
    var title =
        new Block(
            Style.DIV.of(Style.BOLD.of(who), Style.WHERE.of(where), badge.html()),
            (who + where + badge.text()).strip());
    return Block.stack(
            title, inFull ? Block.of(Style.SMALL_PRINT, viewer.say(details)) : Block.NONE)
        .inside(Style.HEADER);
  }

  /** A task's totals. Code has them too, if it asked for several runs. */
  static Block footer(Span run, boolean isTimed, Viewer viewer) {
    if (!run.isFor(Event.Purpose.CODE)) {
      return run.isFor(Event.Purpose.TASK) && player(run).isPresent()
          ? totals(run, isTimed, viewer)
          : Block.NONE;
    }
    List<Event.Embedded> embedded = run.notes(Event.Embedded.class).toList();
    return Block.stack(
        embedded.isEmpty()
            ? Block.NONE
            : Layout.remark(
                viewer.say(
                    "Embedded {#0} text(s) with `{1}`.",
                    embedded.stream().mapToLong(Event.Embedded::texts).sum(),
                    embedded.get(embedded.size() - 1).model())),
        run.children().filter(child -> player(child).isPresent()).limit(2).count() > 1
            ? totals(run, isTimed, viewer)
            : Block.NONE);
  }

  /** A run that has a header, around its pieces. */
  static Block frame(Span run, Text number, boolean staysOpen, Block pieces, Viewer viewer) {
    List<Reply> replies = run.children().flatMap(request -> request.reply().stream()).toList();
    boolean isBare = run.isFor(Event.Purpose.REQUEST);
    boolean isAnswered = run.output().isPresent() && !run.hasFailed();
    Text state =
        run.hasFailed()
            ? Text.of("✕ stopped")
            : isAnswered && !isBare ? Text.of("{#0} step(s)", Totals.of(run).steps()) : Text.NONE;
    Text mark =
        replies.stream()
            .map(RunFrame::mark)
            .filter(any -> !any.isEmpty())
            .findFirst()
            .orElse(Text.NONE);
    String status =
        viewer.say(Text.join(" · ", List.of(number, state, player(run).orElseThrow(), mark)));
    String title = viewer.say(((Event.RunStarted) run.input()).title());
    String agent = run.notes(Event.Header.class).findFirst().orElseThrow().agent();
    String name = !title.isEmpty() ? title : agent.isEmpty() ? "agent" : agent;
    String said =
        isAnswered && !replies.isEmpty() ? viewer.mask(gist(replies.get(replies.size() - 1))) : "";
    // Code may catch a request's error, and then nothing else would show it.
    Block why =
        isBare && run.output().orElse(null) instanceof Event.Failed failed
            ? Block.of(Style.QUIET, viewer.say(failed.why())).inside(Style.INSET)
            : Block.NONE;
    boolean hasNotice =
        run.tree().flatMap(span -> span.notes(Event.Notice.class)).findAny().isPresent();
    return Layout.panel(
        new Block(Html.of(Style.TURN.of(name), Markdown.gist(said, GIST)), name),
        Block.of(run.hasFailed() ? Accent.RED.bold() : Style.QUIET, status),
        !isAnswered || hasNotice || (staysOpen && !isBare),
        Block.stack(pieces, why).inside(Style.INSET));
  }

  /** A bare request as it stands among hundreds; empty for any other span, and without a reply. */
  static Optional<Block> line(Span run, Text number, Viewer viewer) {
    return run.children()
        .filter(request -> run.isFor(Event.Purpose.REQUEST) && request.reply().isPresent())
        .findFirst()
        .map(
            request -> {
              Reply reply = request.reply().orElseThrow();
              var start = (Event.RequestStarted) request.input();
              String asked = viewer.mask(RequestView.lastText(start.news()));
              String said = viewer.mask(gist(reply));
              String line =
                  (number.isEmpty() ? "" : viewer.say(number) + " · ")
                      + Plain.oneLine(asked, GIST / 2)
                      + " → "
                      + Plain.oneLine(said, GIST / 2)
                      + (mark(reply).isEmpty() ? "" : " · " + viewer.say(mark(reply)));
              Html whole =
                  BRIEF_TEXT.of(
                      RequestView.drawBare(start, viewer).text()
                          + "\n→ "
                          + Texts.cutMiddle(said, BRIEF));
              return new Block(Style.DETAILS.of(Style.QUIET_SUMMARY.of(line), whole), line);
            });
  }

  private static Block totals(Span run, boolean isTimed, Viewer viewer) {
    Block verdict =
        run.hasFailed()
            ? Block.of(Accent.RED.bold(), viewer.say("✕ Stopped"))
            : Block.of(Accent.GREEN.bold(), viewer.say("✓ Done"));
    Totals totals = Totals.of(run);
    List<Block> figures = figures(totals, viewer);
    Block times = Block.NONE;
    if (isTimed) {
      figures.add(figure(Formats.duration(run.took()), viewer.say("total")));
      String model = Formats.duration(totals.modelTime());
      String tools = Formats.duration(totals.toolTime());
      Html legend =
          Style.LEGEND.of(
              key(Accent.VIOLET, viewer.say("Model"), model),
              key(Accent.BLUE, viewer.say("Tools"), tools));
      times =
          new Block(
              Html.of(legend, bar(totals)),
              " " + viewer.say("(model {0}, tools {1})", model, tools));
    }
    return Layout.row(
        verdict,
        new Block(
            Style.FIGURES.of(Block.stack(figures).html(), times.html()),
            figures.stream().map(Block::text).collect(joining(" · ")) + times.text()));
  }

  static List<Block> figures(Totals totals, Viewer viewer) {
    Usage usage = totals.usage();
    var figures = new ArrayList<Block>();
    figures.add(
        figure(Texts.number(totals.steps()), viewer.say(totals.steps() == 1 ? "step" : "steps")));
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
  private static Text mark(Reply reply) {
    return switch (reply.origin()) {
      case LIVE, REPLAYED -> Text.NONE;
      case LIVE_AFTER_MISS -> Text.of("not in the recording");
      case REPLAYED_NEAREST, REPLAYED_OUT_OF_ORDER -> Text.of("differs from the recording");
    };
  }
}
