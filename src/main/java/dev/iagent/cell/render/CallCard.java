package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Texts;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One tool call, from waiting through running to its result. */
final class CallCard implements ManyCalls.Item {
  private static final int TAIL_LINES = 12;
  private static final int TAIL_LENGTH = 2_000;
  private static final int MAX_LABEL = 80;

  private final ToolCall call;
  private final String name;
  private final Caller caller;
  private final Viewer viewer;
  private final StringBuilder printed = new StringBuilder();
  private ArgumentsView arguments;
  private Block drawing = Block.NONE;
  private boolean started;
  private boolean failed;
  private boolean awaitsUser;
  private boolean showsArguments;
  private @Nullable ToolSpec tool;
  private @Nullable Block finished;

  CallCard(ToolCall call, Caller caller, Viewer viewer) {
    this.name = Plain.oneLine(call.name(), MAX_LABEL);
    this.call = call;
    this.arguments = ArgumentsView.read(call, null, caller, viewer);
    this.caller = caller;
    this.viewer = viewer;
  }

  boolean isStarted() {
    return started;
  }

  @Override
  public boolean isFinished() {
    return finished != null;
  }

  @Override
  public boolean hasFailed() {
    return failed;
  }

  @Override
  public Block draw() {
    return draw(false);
  }

  /** The tool's declaration says which argument names the call. */
  void describeBy(@Nullable ToolSpec tool) {
    this.tool = tool;
    arguments = ArgumentsView.read(call, tool, caller, viewer);
  }

  void start(@Nullable ToolSpec tool) {
    describeBy(tool);
    started = true;
  }

  void awaitUser() {
    awaitsUser = true;
  }

  /** Opens the card, so that the user can judge its arguments. */
  void pause() {
    awaitUser();
    showsArguments = true;
  }

  void resume(@Nullable JsonNode edited) {
    awaitsUser = false;
    showsArguments = false;
    if (edited != null) {
      var asRun = new ToolCall(call.id(), call.name(), edited.toString());
      arguments = ArgumentsView.read(asRun, tool, caller, viewer);
    }
  }

  /** Shows a drawing in place of the arguments and the result, which would both repeat it. */
  void showInstead(Block drawing) {
    this.drawing = drawing;
    arguments = new ArgumentsView("", Block.NONE);
  }

  void print(String text) {
    printed.append(text);
    if (printed.length() > 4 * TAIL_LENGTH) {
      printed.delete(0, printed.length() - 2 * TAIL_LENGTH);
    }
  }

  void finish(ToolResult result, String time) {
    failed = !result.ok();
    String summary = Plain.oneLine(viewer.say(result.summary()), MAX_LABEL);
    Block status =
        result.ok()
            ? new Block(Style.SPAN.of(Accent.GREEN.text().of("✓ "), summary), "✓ " + summary)
            : Block.of(Accent.RED.bold(), "✕ " + summary);
    if (result.ok() && !drawing.isEmpty()) {
      finished = card(status, time, false, true, drawing);
      return;
    }
    Block body = Ansi.draw(Texts.cutMiddle(viewer.mask(result.text()), caller.maxResult));
    // The result stays as the model reads it, and an error of ours is also put in the user's words.
    String translated =
        result.summary().equals("error") ? viewer.say(result.text()) : result.text();
    if (!translated.equals(result.text())) {
      body = Block.stack(body, Block.of(Style.QUIET, viewer.mask(translated)));
    }
    // Pictures stand below the card, whose body is folded and scrolls.
    finished =
        Block.stack(
            card(status, time, failed, failed, body),
            Block.stack(result.images().stream().map(Layout::image).toList()));
  }

  /** Draws the card; {@code over} says that no more events will come for it. */
  Block draw(boolean over) {
    if (finished != null) {
      return finished;
    }
    boolean running = started && !awaitsUser;
    String state = over ? (running ? "stopped" : "not run") : (running ? "running…" : "waiting");
    Block tail = Ansi.draw(Plain.tail(viewer.mask(printed.toString()), TAIL_LINES, TAIL_LENGTH));
    return card(
        Block.of(Style.QUIET, viewer.say(state)),
        "",
        false,
        showsArguments || !tail.isEmpty(),
        tail);
  }

  private Block card(Block status, String time, boolean failed, boolean open, Block result) {
    Html title = Html.of(Style.TOOL_NAME.of(name), Style.MONO.of(arguments.subject()));
    Html facts = Html.of(status.html(), time.isEmpty() ? Html.NONE : Style.TIME.of(time));
    Block rest = result.isEmpty() ? arguments.rest() : arguments.rest().inside(Style.ARGUMENTS);
    Block body = Block.stack(rest, result).inside(Style.CARD_BODY);
    Html html =
        Layout.fold(
            failed ? Style.FAILED_CALL : Style.CALL,
            open || caller == Caller.USER,
            Style.SUMMARY.of(Layout.titleBar(title, facts)),
            body.html());
    String heading =
        Stream.of("▸ " + name, arguments.subject(), status.text(), time)
            .filter(part -> !part.isEmpty())
            .collect(joining("  "));
    return new Block(html, (heading + "\n" + Plain.indent(body.text())).stripTrailing());
  }
}
