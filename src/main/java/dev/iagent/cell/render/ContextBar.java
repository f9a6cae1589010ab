package dev.iagent.cell.render;

import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The context window as a bar, with a part for each thing that fills it. */
public final class ContextBar {
  private static final List<Accent> COLOURS =
      List.of(Accent.AMBER, Accent.BLUE, Accent.TEAL, Accent.VIOLET, Accent.GREEN);
  private static final Html.Tag TRACK =
      Style.DIV
          .style("display:flex;gap:2px;height:1.1em;margin:.35em 0;border-radius:.2em")
          .style("background-color:" + Accent.GREY.tint(.18));

  private ContextBar() {}

  /** Draws tokens by part; a part keeps its colour by its place, and an empty one is left out. */
  public static Output draw(Map<Text, Long> parts, OptionalInt window, Viewer viewer) {
    long used = parts.values().stream().mapToLong(Long::longValue).sum();
    long full = Math.max(1, Math.max(used, window.orElse(0)));
    List<Html> shares = new ArrayList<>();
    List<Block> legend = new ArrayList<>();
    int place = 0;
    for (Map.Entry<Text, Long> part : parts.entrySet()) {
      Accent colour = COLOURS.get(place++ % COLOURS.size());
      if (part.getValue() > 0) {
        shares.add(Style.share(colour, Math.max(1, 100 * part.getValue() / full)).of());
        legend.add(key(colour, viewer.say(part.getKey()), part.getValue()));
      }
    }
    if (full > used) {
      legend.add(key(Accent.GREY, viewer.say("Free"), full - used));
    }
    return Block.stack(
            heading(used, window, viewer),
            new Block(TRACK.of(shares), ""),
            Block.stack(legend).inside(Style.SPREAD))
        .output();
  }

  private static Block heading(long used, OptionalInt window, Viewer viewer) {
    String size = viewer.say("About {#0}", used);
    String unit =
        " "
            + viewer.say(
                window.isPresent()
                    ? Text.of("of {#0} token(s)", window.getAsInt())
                    : Text.of("tokens"));
    String share =
        viewer.say(
            window.isPresent()
                ? Text.of(
                    "{0}% of the context window", Math.round(100.0 * used / window.getAsInt()))
                : Text.of("set context_window to see how full that is"));
    return new Block(
        Style.SPREAD.of(
            Style.SPAN.of(Style.BOLD.of(size), Style.QUIET.of(unit)),
            Style.LEGEND.of(Style.QUIET.of(share))),
        size + unit + "; " + share);
  }

  private static Block key(Accent colour, String name, long tokens) {
    String count = Texts.number(tokens);
    return new Block(
        Style.SPAN.of(Style.swatch(colour).of(), name, " ", Style.QUIET.of(count)),
        name + " " + count);
  }
}
