package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Span;
import dev.iagent.agent.Totals;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A run as bars along a line of time, one for each request, call and run inside it. Of a run that
 * is not timed, each request and call takes one unit, and those that ran together start together.
 */
final class Timeline {
  private static final int MAX_ROWS = 4_000;
  private static final int MAX_FOLDS = 25;
  private static final int GIST = 120;
  private static final int TEXT_LABEL = 38;
  private static final int TEXT_BAR = 24;
  private static final Html.Tag ROW = Style.DIV.style("display:flex;gap:.7em;align-items:center");
  private static final Html.Tag FOLD = Html.tag("summary").style("display:block;cursor:pointer");
  private static final Html.Tag UNFOLDED =
      Style.DIV.style(
          "margin:.15em 0 .35em;padding:.15em 0;border-radius:.3em;background-color:"
              + Accent.GREY.tint(.09));
  private static final Html.Tag LABEL = Style.SPAN.style("flex:none;width:36%");
  private static final Html.Tag TRACK = Style.SPAN.style("flex:1;min-width:3em");
  private static final Html.Tag BAR =
      Style.SPAN.style("display:block;height:.75em;min-width:2px;border-radius:.15em");

  /** What a bar stands for, with its colour and its letter in plain text. */
  private enum Kind {
    RUN(Accent.TEAL.tint(.6), "─"),
    REQUEST(Accent.VIOLET.solid(), "█"),
    CALL(Accent.BLUE.solid(), "▒"),
    FORK(Accent.AMBER.solid(), "┃"),
    FOLD(Accent.GREY.tint(.7), "─");

    final String colour;
    final String letter;

    Kind(String colour, String letter) {
      this.colour = colour;
      this.letter = letter;
    }
  }

  /** From and to, in microseconds or in units. */
  private record Extent(long from, long to) {
    static Extent of(List<Row> rows) {
      return new Extent(
          rows.stream().mapToLong(row -> row.extent.from).min().orElse(0),
          rows.stream().mapToLong(row -> row.extent.to).max().orElse(0));
    }

    /** How far along it a moment is, from 0 to 1. */
    double share(long moment) {
      return to <= from ? 0 : Math.max(0, Math.min(1, (double) (moment - from) / (to - from)));
    }
  }

  /** {@code isOfStep} is for a call that the request above it asked for. */
  private record Row(
      Kind kind,
      String name,
      String detail,
      boolean failed,
      boolean isOfStep,
      Extent extent,
      Totals totals,
      List<Row> inside) {}

  private record Column(String title, int width, Function<Row, String> figure) {}

  private final ShownRun run;
  private final boolean isTimed;
  private final Viewer viewer;
  private final UnaryOperator<String> clean;
  private final List<Column> columns = new ArrayList<>();
  private int rowsDrawn;

  Timeline(ShownRun run, Viewer viewer) {
    this.run = run;
    this.isTimed = run.isTimed();
    this.viewer = viewer;
    this.clean = run.cleaning(viewer);
  }

  Block draw() {
    List<Row> rows =
        new ArrayList<>(
            rowsIn(run.main().isFor(Event.Purpose.REQUEST) ? run.span() : run.main(), 0));
    Extent all =
        isTimed && !run.main().isFor(Event.Purpose.CELL) ? timeOf(run.main()) : Extent.of(rows);
    var total =
        new Row(
            Kind.RUN,
            viewer.say("In all"),
            "",
            false,
            false,
            all,
            Totals.of(run.span()),
            List.of());
    addColumns(total);
    List<String> titles = columns.stream().map(Column::title).toList();
    Block legend =
        new Block(
            Style.SPREAD.of(
                key(Accent.VIOLET, viewer.say("Model")), key(Accent.BLUE, viewer.say("Tools"))),
            Plain.pad(
                Kind.REQUEST.letter
                    + " "
                    + viewer.say("Model")
                    + "  "
                    + Kind.CALL.letter
                    + " "
                    + viewer.say("Tools"),
                TEXT_BAR,
                false));
    Block head =
        line(new Block(Html.NONE, ""), legend, titles).inside(Style.DIV.style("opacity:.68"));
    Block fork =
        run.fork()
            .map(
                from ->
                    new Row(
                        Kind.FORK,
                        viewer.say("Fork"),
                        viewer.say("of run {0}, {1}", from.run(), Asides.start(from)),
                        false,
                        false,
                        new Extent(all.from, all.from),
                        Totals.NONE,
                        List.of()))
            .map(row -> draw(row, 0, all))
            .orElse(Block.NONE);
    return Block.stack(
            head,
            fork,
            draw(rows, 0, all),
            draw(total, 0, all),
            isTimed
                ? Block.NONE
                : Block.of(
                    Style.SMALL_PRINT,
                    viewer.say("No model was timed, so the bars show only the order.")))
        .inside(Style.DIV.style("font-size:.93em;padding:.3em 0 .6em"));
  }

  private void addColumns(Row total) {
    if (isTimed) {
      addColumn(
          viewer.say("Time"),
          total,
          7,
          row ->
              row.kind == Kind.FORK
                  ? ""
                  : Formats.duration(
                      Duration.of(row.extent.to - row.extent.from, ChronoUnit.MICROS)));
    }
    addColumn(viewer.say("Tokens in"), total, 0, row -> count(row.totals.usage().input()));
    addColumn(viewer.say("Out"), total, 0, row -> count(row.totals.usage().output()));
    addColumn(
        viewer.say("Cost"),
        total,
        8,
        row -> Optional.ofNullable(row.totals.usage().dollars()).map(Formats::dollars).orElse(""));
  }

  private void addColumn(String title, Row total, int leastWidth, Function<Row, String> figure) {
    String sum = figure.apply(total);
    if (!sum.isEmpty()) {
      columns.add(
          new Column(
              title, Math.max(leastWidth, Math.max(Plain.width(title), sum.length() + 1)), figure));
    }
  }

  private static String count(long tokens) {
    return tokens == 0 ? "" : Texts.number(tokens);
  }

  private List<Row> rowsIn(Span parent, long from) {
    List<Row> rows = new ArrayList<>();
    long next = from;
    for (List<Span> batch : ShownRun.batches(parent)) {
      long start = next;
      List<Row> together =
          batch.stream()
              .flatMap(
                  span ->
                      span.isFor(Event.Purpose.CODE)
                          ? rowsIn(span, start).stream()
                          : Stream.of(row(span, start)))
              .toList();
      rows.addAll(together);
      next = Math.max(next, Extent.of(together).to);
    }
    return rows;
  }

  private Row row(Span span, long from) {
    List<Row> inside = span.isFor(Event.Purpose.REQUEST) ? List.of() : rowsIn(span, from);
    Extent extent =
        isTimed ? timeOf(span) : new Extent(from, Math.max(from + 1, Extent.of(inside).to));
    if (span.input() instanceof Event.CallStarted start) {
      // An agent that is called as a tool needs no second row.
      boolean isAgent = inside.size() == 1 && inside.get(0).kind == Kind.RUN;
      String subject =
          ArgumentsView.read(start.call(), start.tool(), Caller.MODEL, viewer).subject();
      return new Row(
          isAgent ? Kind.RUN : Kind.CALL,
          start.call().name(),
          subject,
          span.hasFailed(),
          start.place() > 0,
          extent,
          Totals.of(span),
          isAgent ? inside.get(0).inside : inside);
    }
    Kind kind = span.isFor(Event.Purpose.TASK) ? Kind.RUN : Kind.REQUEST;
    return new Row(
        kind, name(span), detail(span), span.hasFailed(), false, extent, Totals.of(span), inside);
  }

  private String name(Span span) {
    if (span.input() instanceof Event.RequestStarted start) {
      return viewer.say("Step {0}", start.step());
    }
    Text number = span.isFor(Event.Purpose.REQUEST) ? number(span) : Text.NONE;
    return Stream.concat(
            Stream.of(number, ((Event.RunStarted) span.input()).title()).map(viewer::say),
            span.notes(Event.Header.class).map(Event.Header::agent))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElse(span.isFor(Event.Purpose.TASK) ? viewer.say("Task") : "llm");
  }

  private String detail(Span span) {
    if (span.output().orElse(null) instanceof Event.Failed failed && !failed.why().isEmpty()) {
      return viewer.say(failed.why());
    } else if (span.isFor(Event.Purpose.REQUEST)) {
      return span.children()
          .flatMap(request -> request.reply().stream())
          .map(RunFrame::gist)
          .findFirst()
          .orElse("");
    }
    return span.isFor(Event.Purpose.TASK) ? ShownRun.asked(span) : viewer.say(number(span));
  }

  /** Runs inside a task may overlap, and then get other numbers at each replay. */
  private Text number(Span request) {
    return isTimed || !request.isNested() ? ShownRun.number(request) : Text.NONE;
  }

  private static Extent timeOf(Span span) {
    return new Extent(micros(span.start()), micros(span.end()));
  }

  private static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }

  /** Many rows are drawn as a few folds, each of whole steps. */
  private Block draw(List<Row> rows, int depth, Extent scale) {
    int[] starts = IntStream.range(0, rows.size()).filter(at -> !rows.get(at).isOfStep).toArray();
    List<Block> drawn = new ArrayList<>();
    if (starts.length <= SpanView.STEPS_IN_FOLD) {
      for (Row row : rows) {
        int own = row.isOfStep ? depth + 1 : depth;
        drawn.add(draw(row, own, scale));
        drawn.add(draw(row.inside, own + 1, scale));
      }
      return Block.stack(drawn);
    }
    int size = 5;
    while (size * MAX_FOLDS < starts.length) {
      size *= 5;
    }
    for (int first = 0; first < starts.length; first += size) {
      int next = Math.min(first + size, starts.length);
      List<Row> part =
          rows.subList(starts[first], next == starts.length ? rows.size() : starts[next]);
      drawn.add(
          next - first == 1
              ? draw(part, depth, scale)
              : fold(part, rows.get(starts[next - 1]), depth, scale));
    }
    return Block.stack(drawn);
  }

  /** What it unfolds to has the whole width to itself. */
  private Block fold(List<Row> rows, Row last, int depth, Extent scale) {
    long failed = rows.stream().filter(Row::failed).count();
    Extent extent = Extent.of(rows);
    boolean unfolds = rowsDrawn < MAX_ROWS;
    var sum =
        new Row(
            Kind.FOLD,
            (unfolds ? "▸ " : "") + rows.get(0).name + " – " + last.name,
            failed == 0 ? "" : viewer.say("{#0} failed", failed),
            failed > 0,
            false,
            extent,
            rows.stream().map(Row::totals).reduce(Totals.NONE, Totals::plus),
            List.of());
    Block summary = draw(sum, depth, scale);
    return unfolds
        ? new Block(
            Style.DETAILS.of(
                FOLD.of(summary.html()), UNFOLDED.of(draw(rows, depth + 1, extent).html())),
            summary.text())
        : summary;
  }

  private Block draw(Row row, int depth, Extent scale) {
    rowsDrawn++;
    String name = Plain.oneLine(clean.apply(row.name), GIST);
    String detail = (row.failed ? "✕ " : "") + Plain.oneLine(clean.apply(row.detail), GIST);
    var label =
        new Block(
            Style.ONE_LINE
                .style("margin-left:" + depth + "em")
                .of(name, " ", (row.failed ? Accent.RED.text() : Style.QUIET).of(detail)),
            "  ".repeat(depth) + name + " " + detail);
    double from = scale.share(row.extent.from);
    double to = Math.max(from, scale.share(row.extent.to));
    String colour = row.failed ? Accent.RED.solid() : row.kind.colour;
    int left = Math.min(TEXT_BAR - 1, (int) Math.round(from * TEXT_BAR));
    int width = Math.max(1, (int) Math.round(to * TEXT_BAR) - left);
    var bar =
        new Block(
            BAR.style(
                    String.format(
                        Locale.ROOT,
                        "margin-left:%.1f%%;width:%.1f%%;background-color:%s",
                        100 * from,
                        100 * (to - from),
                        colour))
                .of(),
            Plain.pad(" ".repeat(left) + row.kind.letter.repeat(width), TEXT_BAR, false));
    return line(label, bar, columns.stream().map(column -> column.figure.apply(row)).toList());
  }

  private Block line(Block label, Block track, List<String> figures) {
    List<Html> cells = new ArrayList<>();
    var text = new StringJoiner("  ").add(Plain.fit(label.text(), TEXT_LABEL)).add(track.text());
    for (int at = 0; at < figures.size(); at++) {
      int width = columns.get(at).width;
      cells.add(
          Style.SPAN
              .style(
                  "flex:none;text-align:right;white-space:nowrap;width:"
                      + width * 55 / 100.0
                      + "em")
              .of(figures.get(at)));
      text.add(Plain.pad(figures.get(at), width, true));
    }
    return new Block(
        ROW.of(LABEL.of(label.html()), TRACK.of(track.html()), cells),
        text.toString().stripTrailing());
  }

  private static Html key(Accent accent, String name) {
    return Style.SPAN.of(Style.swatch(accent).of(), name);
  }
}
