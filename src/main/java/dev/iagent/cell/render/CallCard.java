package dev.iagent.cell.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Texts;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One tool call, from waiting through running to its result. */
final class CallCard {
  private static final int TAIL_LINES = 12;
  private static final int TAIL_LENGTH = 2_000;
  private static final int MAX_LABEL = 80;

  private final String name;
  private final ArgumentsView arguments;
  private final Caller caller;
  private final Viewer viewer;

  private CallCard(ToolCall call, ArgumentsView arguments, Caller caller, Viewer viewer) {
    this.name = Plain.oneLine(call.name(), MAX_LABEL);
    this.arguments = arguments;
    this.caller = caller;
    this.viewer = viewer;
  }

  private CallCard(ToolCall call, @Nullable ToolSpec tool, Viewer viewer) {
    this(call, ArgumentsView.read(call, tool, Caller.MODEL, viewer), Caller.MODEL, viewer);
  }

  /** A call of a request's reply that has not started; {@code over} says that it never will. */
  static Block waiting(ToolCall call, Span request, boolean over, Viewer viewer) {
    return askedFor(call, request, viewer).unfinished(/* running= */ false, over, false, "");
  }

  /** Only the name and the subject of a call in a request's reply. */
  static Block brief(ToolCall call, Span request, Viewer viewer) {
    CallCard card = askedFor(call, request, viewer);
    return new Block(card.title(), (card.name + " " + card.arguments.subject()).strip());
  }

  private static CallCard askedFor(ToolCall call, Span request, Viewer viewer) {
    ToolSpec tool =
        ((Event.RequestStarted) request.input())
            .news().tools().stream()
                .filter(spec -> spec.name().equals(call.name()))
                .findFirst()
                .orElse(null);
    return new CallCard(call, tool, viewer);
  }

  /** A call of an earlier turn. */
  static Block of(Message.Result done, Viewer viewer) {
    return new CallCard(done.call(), null, viewer).finished(done.result(), "", Block.NONE);
  }

  /** {@code over} says that no more events will come for it. */
  static Block of(Span span, Caller caller, boolean over, boolean isTimed, Viewer viewer) {
    var start = (Event.CallStarted) span.input();
    ToolCall call = start.call();
    Block checklist = Block.NONE;
    Event wait = null;
    for (Span.Entry entry : span.entries()) {
      if (entry.event() instanceof Event.CallResumed resumed) {
        wait = null;
        call =
            resumed.edited() == null
                ? call
                : new ToolCall(call.id(), call.name(), resumed.edited().toString());
      } else if (entry.event() instanceof Event.CallPaused
          || entry.event() instanceof Event.ApprovalAsked) {
        wait = entry.event();
      } else if (entry.event() instanceof Event.TodosShown shown) {
        checklist = Asides.checklist(shown.todos());
      }
    }
    // The list stands in place of the arguments and the result, which would both repeat it.
    ArgumentsView arguments =
        checklist.isEmpty()
            ? ArgumentsView.read(call, start.tool(), caller, viewer)
            : new ArgumentsView("", Block.NONE);
    var card = new CallCard(call, arguments, caller, viewer);
    return span.output().orElse(null) instanceof Event.CallFinished done
        ? card.finished(done.result(), isTimed ? Formats.duration(span.took()) : "", checklist)
        : card.unfinished(wait == null, over, wait instanceof Event.CallPaused, span.text());
  }

  private Block finished(ToolResult result, String time, Block instead) {
    boolean failed = !result.ok();
    String summary = Plain.oneLine(viewer.say(result.summary()), MAX_LABEL);
    Block status =
        failed
            ? Block.of(Accent.RED.bold(), "✕ " + summary)
            : new Block(Style.SPAN.of(Accent.GREEN.text().of("✓ "), summary), "✓ " + summary);
    if (!failed && !instead.isEmpty()) {
      return card(status, time, false, true, instead);
    }
    Block body = Ansi.draw(Texts.cutMiddle(viewer.mask(result.text()), caller.maxResult));
    // The result stays as the model reads it, and an error of ours is also put in the user's words.
    String translated = viewer.say(result.explanation());
    if (!translated.equals(viewer.mask(result.explanation().english()))) {
      body = Block.stack(body, Block.of(Style.QUIET, translated));
    }
    // Pictures stand below the card, whose body is folded and scrolls.
    return Block.stack(
        card(status, time, failed, failed, body),
        Block.stack(result.images().stream().map(Layout::image).toList()));
  }

  /** A call that is paused is open, so that the user can judge its arguments. */
  private Block unfinished(boolean running, boolean over, boolean isPaused, String printed) {
    String state =
        viewer.say(over ? (running ? "stopped" : "not run") : (running ? "running…" : "waiting"));
    Block tail = Ansi.draw(Plain.tail(viewer.mask(printed), TAIL_LINES, TAIL_LENGTH));
    return card(Block.of(Style.QUIET, state), "", false, isPaused || !tail.isEmpty(), tail);
  }

  private Html title() {
    return Html.of(Style.TOOL_NAME.of(name), Style.MONO.of(arguments.subject()));
  }

  private Block card(Block status, String time, boolean failed, boolean open, Block result) {

    Html facts = Html.of(status.html(), time.isEmpty() ? Html.NONE : Style.TIME.of(time));
    Block rest = result.isEmpty() ? arguments.rest() : arguments.rest().inside(Style.ARGUMENTS);
    Block body = Block.stack(rest, result).inside(Style.CARD_BODY);
    Html html =
        Layout.fold(
            failed ? Style.FAILED_CALL : Style.CALL,
            open || caller == Caller.USER,
            Style.SUMMARY.of(Layout.titleBar(title(), facts)),
            body.html());
    String heading =
        Stream.of("▸ " + name, arguments.subject(), status.text(), time)
            .filter(part -> !part.isEmpty())
            .collect(joining("  "));
    return new Block(html, (heading + "\n" + Plain.indent(body.text())).stripTrailing());
  }
}
