package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One request: what the model saw, thought and said. */
final class StepView {
  private static final int MAX_THINKING = 20_000;
  private static final int THINKING_LINES = 8;
  private static final int THINKING_TAIL = 800;
  private static final int GIST = 140;

  private final Span span;
  private final Event.RequestStarted start;
  private final @Nullable Reply reply;
  private final boolean streaming;
  private final Viewer viewer;

  /** {@code over} says that no more events will come for it. */
  StepView(Span request, boolean over, Viewer viewer) {
    this.span = request;
    this.start = (Event.RequestStarted) request.input();
    this.reply = request.reply().orElse(null);
    this.streaming = request.output().isEmpty() && !over;
    this.viewer = viewer;
  }

  /**
   * {@code notices} came before the reply, and {@code calls} after it. A question parts a step in
   * two, so either part may lack the request or the reply.
   */
  Block draw(boolean withRequest, Block notices, boolean withReply, Block calls) {
    if (!withReply) {
      Block rest = Block.stack(withRequest ? request(false) : Block.NONE, notices, calls);
      return isBare() ? rest : row(withRequest, rest);
    }
    String said =
        reply == null
            ? viewer.secrets().maskUnfinished(span.text())
            : viewer.mask(reply.message().text());
    String thought =
        (reply == null
                ? viewer.secrets().maskUnfinished(span.thinking())
                : viewer.mask(reply.message().thinking()))
            .strip();
    Block opening =
        Block.stack(
            withRequest ? request(thought.isEmpty()) : Block.NONE,
            notices,
            origin(),
            cutShort(),
            thought.isEmpty() ? Block.NONE : thinking(thought, streaming && said.isBlank()));
    if (isBare()) {
      // As it was written, since code will read it.
      return Block.stack(
          opening,
          said.isEmpty() ? Block.NONE : Block.of(Style.TEXT, Texts.cutMiddle(said, MAX_THINKING)),
          callsForCode());
    }
    if (reply != null && reply.message().calls().isEmpty()) {
      Block answer =
          said.isBlank() ? quietly("The model said nothing.") : Markdown.answer(said, viewer);
      return Block.stack(
          row(withRequest, opening), Layout.row(viewer.say("Answer"), Block.stack(answer, calls)));
    }
    Block words = said.isBlank() ? Block.NONE : Markdown.draw(said, viewer).inside(Style.REMARK);
    boolean waiting =
        streaming
            && span.notes(Event.ReplyWanted.class).findAny().isEmpty()
            && thought.isEmpty()
            && said.isBlank();
    return row(
        withRequest,
        Block.stack(opening, waiting ? quietly("Waiting for the model…") : words, calls));
  }

  private Block row(boolean isFirst, Block body) {
    if (!isFirst) {
      return body.isEmpty() ? body : Layout.row("↳", body);
    }
    String step = viewer.say("Step {0}", start.step());
    String limit = start.maxSteps() == 0 ? "" : "/" + start.maxSteps();
    return Layout.row(
        new Block(Html.of(Style.BOLD.of(step), Style.QUIET.of(limit)), step + limit), body);
  }

  /** Whether it is no step of a task, so that its calls are for code to run. */
  private boolean isBare() {
    return span.parent().orElseThrow().isFor(Event.Purpose.REQUEST);
  }

  private Block callsForCode() {
    List<ToolCall> calls = reply == null ? List.of() : reply.message().calls();
    return Block.stack(
        calls.stream()
            .map(
                call ->
                    Texts.cutEnd(viewer.mask(call.name() + " " + call.arguments()), MAX_THINKING))
            .map(call -> Block.of(Style.MONO, "→ " + call).inside(Style.INSET))
            .toList());
  }

  private Block request(boolean withTime) {
    boolean isShown = span.notes(Event.ReplyWanted.class).findAny().isPresent();
    Optional<Request> rewritten = span.rewritten();
    Request sent = rewritten.orElseGet(() -> start.step() == 1 ? span.request() : start.news());
    boolean isFirst =
        start.step() == 1
            // Whoever plays the model in a fork has seen no step before.
            || (isShown && span.follows().isEmpty())
            || (rewritten.isPresent()
                && !span.follows()
                    .flatMap(Span::rewritten)
                    .map(Request::system)
                    .equals(Optional.of(sent.system())));
    Block seen =
        isBare() && !isShown
            ? RequestView.drawBare(start, viewer)
            : RequestView.draw(
                sent,
                isFirst,
                span.notes(Event.Summarised.class).findAny().isPresent(),
                isShown ? RequestView.Detail.FULL : RequestView.Detail.BRIEF,
                viewer);
    int messages =
        rewritten
            .map(whole -> whole.messages().size())
            .orElse(start.kept() + start.news().messages().size());
    String facts =
        viewer.say(size(messages + (sent.system().isEmpty() ? 0 : 1)))
            + (withTime ? dotted(time()) : "");
    String title = viewer.say("What the model saw");
    return new Block(
        Layout.aside(
            title,
            Style.SPAN.of(facts),
            isShown,
            (isShown ? seen.inside(Style.END_IN_VIEW) : seen).html()),
        title + ": " + facts + (isShown ? "\n" + Plain.indent(seen.text()) : ""));
  }

  private Text size(int messages) {
    Usage usage = reply == null ? Usage.NONE : reply.usage();
    return Text.of(
        usage.cachedInput() > 0
            ? "{#0} message(s) · {#1} token(s) ({#2} cached)"
            : usage.input() > 0 ? "{#0} message(s) · {#1} token(s)" : "{#0} message(s)",
        messages,
        usage.input(),
        usage.cachedInput());
  }

  private Block thinking(String thought, boolean live) {
    String shown =
        live
            ? Plain.tail(thought, THINKING_LINES, THINKING_TAIL)
            : Texts.cutMiddle(thought, MAX_THINKING);
    String title =
        live
            ? viewer.say("Thinking…")
            : viewer.say("Thinking") + " · " + Plain.oneLine(thought, GIST);
    return new Block(
        Layout.aside(title, Style.SPAN.of(time()), live, Style.THOUGHT.of(shown)),
        viewer.say("Thinking") + dotted(time()) + "\n" + Plain.indent(shown));
  }

  private Block origin() {
    return reply == null
        ? Block.NONE
        : switch (reply.origin()) {
          case LIVE, REPLAYED -> Block.NONE;
          case REPLAYED_OUT_OF_ORDER ->
              marked(Accent.AMBER, "out of order", "recorded for this prompt after other turns");
          case REPLAYED_NEAREST ->
              marked(Accent.AMBER, "differs", "recorded for a request that is not quite this one");
          case LIVE_AFTER_MISS ->
              marked(
                  Accent.VIOLET, "live", "not in the recording, so {0} was asked", reply.model());
        };
  }

  private Block cutShort() {
    return reply != null && reply.cutShort()
        ? marked(Accent.AMBER, "cut short", "the reply reached the model's token limit")
        : Block.NONE;
  }

  private String time() {
    return reply == null || reply.origin().isReplayed() ? "" : Formats.duration(span.took());
  }

  private Block marked(
      Accent accent, @Template String mark, @Template String why, Object... arguments) {
    Block badge = Layout.badge(accent, viewer.say(mark));
    String meaning = viewer.say(why, arguments);
    return new Block(
        Style.INSET.of(badge.html(), " ", Style.QUIET.of(meaning)), badge.text() + " " + meaning);
  }

  private Block quietly(@Template String words) {
    return Block.of(Style.QUIET, viewer.say(words)).inside(Style.INSET);
  }

  private static String dotted(String fact) {
    return fact.isEmpty() ? "" : " · " + fact;
  }
}
