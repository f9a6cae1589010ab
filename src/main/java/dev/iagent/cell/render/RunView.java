package dev.iagent.cell.render;

import dev.iagent.util.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A run that is drawn again: how it ended, its timeline, and then its trace. */
public final class RunView {
  private static final int MAX_IN_CELL = 8_000_000;
  private static final int MAX_ON_PAGE = 60_000_000;
  // The policy has the browser refuse any script and anything remote.
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html><head><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="color-scheme" content="light dark">
      %s</head>
      <body style="font:14px system-ui,sans-serif;max-width:72em;margin:1.5em auto;padding:0 1em">
      %s
      </body></html>
      """;

  private RunView() {}

  public static Output inCell(ShownRun run, Viewer viewer) {
    return draw(run, List.of(), MAX_IN_CELL, viewer);
  }

  /** A whole HTML file. */
  public static String page(ShownRun run, List<Text> warnings, Viewer viewer) {
    return viewer.mask(
        PAGE.formatted(
            Html.tag("title").of(viewer.say(run.name())).markup(),
            draw(run, warnings, MAX_ON_PAGE, viewer).html()));
  }

  private static Output draw(ShownRun run, List<Text> warnings, int mostCharacters, Viewer viewer) {
    boolean isTimed = run.isTimed();
    Set<String> told = new HashSet<>();
    String name = viewer.say(run.name());
    Block outcome = outcome(run, viewer);
    Output drawn =
        Block.stack(
                new Block(
                    Style.LINE_OF_TEXT.of(Style.TURN.of(name), outcome.html()),
                    (name + "  " + outcome.text()).strip()),
                Block.stack(warnings.stream().map(viewer::say).map(Layout::notice).toList()),
                new Timeline(run, viewer).draw(),
                new SpanView(viewer, () -> isTimed, told::add).again(run.span(), mostCharacters))
            .output();
    UnaryOperator<String> steady = isTimed ? text -> text : run.withoutPaths();
    return new Output(steady.apply(drawn.html()), steady.apply(drawn.text()));
  }

  static Block outcome(ShownRun run, Viewer viewer) {
    return Block.of(run.main().hasFailed() ? Accent.RED.text() : Style.SPAN, run.outcome(viewer));
  }
}
