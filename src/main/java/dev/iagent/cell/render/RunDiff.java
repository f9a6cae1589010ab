package dev.iagent.cell.render;

import dev.iagent.agent.Totals;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Two runs side by side, from the first step in which they differ. */
public final class RunDiff {
  private static final int MAX_UNFOLDED = 12;
  private static final int MAX_IN_FOLD = 500;
  private static final int MAX_LINES = 30;
  private static final int MAX_TEXT = 600;
  private static final int LEAD = 100;
  private static final Html.Tag SIDES = Style.DIV.style("display:flex;gap:1.2em");
  private static final Html.Tag LINE = Style.DIV.style("display:flex;gap:.6em;padding:.15em .4em");
  private static final Html.Tag PUT_IN =
      LINE.style("border-radius:.45em;background-color:" + Accent.AMBER.tint(.17));
  private static final Html.Tag ROLE =
      Style.QUIET.style("flex:none;width:5.6em;font-size:.87em;padding-top:.15em");
  private static final Set<RunSteps.Role> OF_TOOLS =
      Set.of(
          RunSteps.Role.CALL,
          RunSteps.Role.RESULT,
          RunSteps.Role.FAILURE,
          RunSteps.Role.YOUR_RESULT);
  private static final RunSteps.Step NO_STEP = new RunSteps.Step(Text.NONE, List.of());

  private final ShownRun left;
  private final ShownRun right;
  private final NavigableMap<Integer, RunSteps.Step> leftSteps;
  private final NavigableMap<Integer, RunSteps.Step> rightSteps;
  private final Viewer viewer;

  public RunDiff(ShownRun left, ShownRun right, Viewer viewer) {
    this.left = left;
    this.right = right;
    this.leftSteps = RunSteps.of(left, viewer);
    this.rightSteps = RunSteps.of(right, viewer);
    this.viewer = viewer;
  }

  public Output draw() {
    // The journal of a fork lacks the steps before it.
    int first =
        Stream.of(leftSteps, rightSteps)
            .mapToInt(steps -> steps.isEmpty() ? 1 : steps.firstKey())
            .max()
            .orElseThrow();
    int end =
        1
            + Stream.of(leftSteps, rightSteps)
                .mapToInt(steps -> steps.isEmpty() ? 0 : steps.lastKey())
                .max()
                .orElseThrow();
    int part = first;
    while (part < end && step(leftSteps, part).isSameAs(step(rightSteps, part))) {
      part++;
    }
    int folded = Math.min(end, part + MAX_UNFOLDED);
    String verdict =
        part < end
            ? viewer.say("They part at step {0}.", part)
            : viewer.say("They are the same in all {#0} step(s).", end - first);
    return Block.stack(
            Block.of(Style.BOLD, verdict).inside(Style.LINE_OF_TEXT),
            sides(Block.NONE, head(left), head(right)),
            fold(viewer.say("{#0} step(s) in common", part - first), first, part, this::shared),
            Block.stack(IntStream.range(part, folded).mapToObj(this::apart).toList()),
            fold(viewer.say("{#0} more step(s)", end - folded), folded, end, this::apart),
            sides(Block.of(Style.BOLD, viewer.say("End")), foot(left), foot(right)))
        .output();
  }

  private static RunSteps.Step step(Map<Integer, RunSteps.Step> steps, int number) {
    return steps.getOrDefault(number, NO_STEP);
  }

  private Block head(ShownRun run) {
    String facts =
        viewer.say(Text.join(" · ", List.of(run.origin(), Text.verbatim(run.models(viewer)))));
    Block changes = changesBefore(run);
    return new Block(
        Html.of(Style.BOLD.of(viewer.say(run.name())), Style.SMALL_PRINT.of(facts), changes.html()),
        Block.stack(Block.of(Style.SPAN, facts), changes).text());
  }

  /** What was put in, unless its steps are there to show it. */
  private Block changesBefore(ShownRun run) {
    return run.fork()
        .filter(fork -> fork.step() > 1 && run.earlier().isEmpty())
        .map(fork -> Asides.changes(fork, viewer))
        .orElse(Block.NONE);
  }

  /** A fork's figures are those of its own steps. */
  private Block foot(ShownRun run) {
    List<String> figures =
        new ArrayList<>(
            RunFrame.figures(Totals.of(run.span()), viewer).stream().map(Block::text).toList());
    if (run.isTimed() && run.main().output().isPresent()) {
      figures.add(Formats.duration(run.main().took()));
    }
    String spent = String.join(" · ", figures);
    return Block.stack(
        RunView.outcome(run, viewer).inside(Style.DIV),
        Block.of(
            Style.SMALL_PRINT,
            run.fork().isPresent() ? viewer.say("since the fork: {0}", spent) : spent));
  }

  private Block fold(String title, int from, int to, IntFunction<Block> row) {
    if (from >= to) {
      return Block.NONE;
    }
    Block rows =
        Block.stack(
            Block.stack(IntStream.range(from, to).limit(MAX_IN_FOLD).mapToObj(row).toList()),
            Layout.more(to - from - MAX_IN_FOLD, "… {#0} more step(s)", viewer));
    return new Block(
        Layout.panel(Block.of(Style.SPAN, title), Block.NONE, false, rows.inside(Style.INSET))
            .html(),
        "… " + title);
  }

  private Block shared(int number) {
    return Layout.row(viewer.say("Step {0}", number), side(step(leftSteps, number), NO_STEP));
  }

  private Block apart(int number) {
    RunSteps.Step one = step(leftSteps, number);
    RunSteps.Step other = step(rightSteps, number);
    return sides(
        Block.of(Style.BOLD, viewer.say("Step {0}", number)), side(one, other), side(other, one));
  }

  /** In plain text, one stands above the other. */
  private Block sides(Block label, Block one, Block other) {
    Block both =
        new Block(
            SIDES.of(Style.ROW_BODY.of(one.html()), Style.ROW_BODY.of(other.html())),
            named(left, one) + "\n" + named(right, other));
    Block row = Layout.row(label, both);
    return label.isEmpty() ? new Block(row.html(), both.text()) : row;
  }

  private String named(ShownRun run, Block side) {
    return viewer.say(run.name()) + "\n" + Plain.indent(side.text());
  }

  private Block side(RunSteps.Step step, RunSteps.Step other) {
    if (step.lines().isEmpty()) {
      return Block.of(Style.QUIET, "—").inside(LINE);
    }
    List<Block> drawn = new ArrayList<>();
    drawn.add(
        step.whose().isEmpty()
            ? Block.NONE
            : Block.of(Style.SMALL_PRINT, viewer.say(step.whose())));
    for (int at = 0; at < Math.min(MAX_LINES, step.lines().size()); at++) {
      RunSteps.Line line = step.lines().get(at);
      drawn.add(
          line(
              line,
              other.lines().stream().anyMatch(line::isSameAs),
              at < other.lines().size() ? other.lines().get(at).text() : ""));
    }
    drawn.add(Layout.more(step.lines().size() - MAX_LINES, "… {#0} more line(s)", viewer));
    return Block.stack(drawn);
  }

  /** A line that both have is faint. A long one is cut so that its first difference shows. */
  private Block line(RunSteps.Line line, boolean isShared, String opposite) {
    String text = line.text();
    int same = isShared ? 0 : StringUtils.indexOfDifference(text, opposite);
    String brief =
        Texts.cutEnd(
                text.length() > MAX_TEXT && same > MAX_TEXT - LEAD
                    ? "…" + text.substring(text.offsetByCodePoints(same, -LEAD))
                    : text,
                MAX_TEXT)
            .strip();
    String role = role(line.role());
    boolean isPutIn =
        line.role() == RunSteps.Role.YOUR_HINT || line.role() == RunSteps.Role.YOUR_RESULT;
    Html.Tag look = OF_TOOLS.contains(line.role()) ? Style.MONO : Style.SPAN;
    Html.Tag box = isPutIn ? PUT_IN : LINE;
    Html words = Style.FACT_VALUE.style("max-height:14em;overflow:auto").of(look.of(brief));
    return new Block(
        (isShared ? box.style("opacity:.68") : box).of(ROLE.of(role), words),
        (isShared ? "= " : "") + role + ": " + brief.replace("\n", "\n  "));
  }

  private String role(RunSteps.Role role) {
    return switch (role) {
      case SYSTEM, USER, ASSISTANT, CALL, RESULT -> role.name().toLowerCase(Locale.ROOT);
      case FAILURE -> "✕ " + viewer.say("error");
      case YOUR_HINT -> viewer.say("your hint");
      case YOUR_RESULT -> viewer.say("your result");
    };
  }
}
