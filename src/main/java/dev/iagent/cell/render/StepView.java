package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.Usage;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of a run: what the model saw, thought and said, and the calls that it made. */
final class StepView {
  private static final int MAX_THINKING = 20_000;
  private static final int THINKING_LINES = 8;
  private static final int THINKING_TAIL = 800;
  private static final int GIST = 140;

  private final RequestView.Detail detail;
  private final Block label;
  private int messages;
  private final Event.StepStarted start;
  private Block seen = Block.NONE;
  private boolean requestShown;
  private final Viewer viewer;
  private final Calls calls;
  private final StringBuilder thinking = new StringBuilder();
  private final StringBuilder text = new StringBuilder();
  private final List<Block> earlyNotices = new ArrayList<>();
  private Event.@Nullable Replied replied;

  StepView(Event.StepStarted start, RequestView.Detail detail, Viewer viewer) {
    this.detail = detail;
    String step = viewer.say("Step " + start.step());
    String limit = "/" + start.maxSteps();
    this.label = new Block(Html.of(Style.BOLD.of(step), Style.QUIET.of(limit)), step + limit);
    this.start = start;
    this.viewer = viewer;
    this.calls = new Calls(Caller.MODEL, viewer);
    saw(start.request(), start.step() == 1);
  }

  /** Sets what the model is sent; {@code isFirst} shows the system prompt and tools too. */
  void saw(Request request, boolean isFirst) {
    messages = request.messages().size() + (request.system().isEmpty() ? 0 : 1);
    seen = RequestView.draw(request, isFirst, detail, viewer);
  }

  Calls calls() {
    return calls;
  }

  /** Takes what the model says, and the pauses for a person. */
  void follow(Event event) {
    if (event instanceof Event.ThinkingDelta delta) {
      thinking.append(delta.text());
    } else if (event instanceof Event.TextDelta delta) {
      text.append(delta.text());
    } else if (event instanceof Event.Replied whole) {
      reply(whole);
    } else if (event instanceof Event.ReplyWanted) {
      seen =
          RequestView.draw(start.request(), start.step() == 1, RequestView.Detail.FULL, viewer)
              .inside(Style.END_IN_VIEW);
      requestShown = true;
    } else if (event instanceof Event.CallPaused) {
      calls.running().forEach(CallCard::pause);
    }
  }

  private void reply(Event.Replied event) {
    replied = event;
    Message.Assistant message = event.reply().message();
    thinking.replace(0, thinking.length(), message.thinking());
    text.replace(0, text.length(), message.text());
    calls.expect(message.calls(), start.request().tools());
  }

  void notice(Block notice) {
    if (replied == null) {
      earlyNotices.add(notice);
    } else {
      calls.notice(() -> notice);
    }
  }

  /** Draws the step; {@code over} says that no more events will come for it. */
  Block draw(boolean over) {
    return draw(over, /* labelled= */ true);
  }

  /** The same for a request that is no step of a task, and whose calls are for code to run. */
  Block drawAlone(boolean over) {
    return draw(over, /* labelled= */ false);
  }

  private Block draw(boolean over, boolean labelled) {
    String said = viewer.mask(text.toString());
    String thought = viewer.mask(thinking.toString()).strip();
    boolean streaming = replied == null && !over;
    Block opening =
        Block.stack(
            request(thought.isEmpty()),
            Block.stack(earlyNotices),
            origin(),
            cutShort(),
            thought.isEmpty() ? Block.NONE : thinking(thought, streaming && said.isBlank()));
    if (!labelled) {
      Stream<Block> asked =
          replied == null
              ? Stream.empty()
              : replied.reply().message().calls().stream()
                  .map(
                      call ->
                          Block.of(
                                  Style.MONO,
                                  "→ "
                                      + viewer.mask(
                                          Texts.cutEnd(
                                              call.name() + " " + call.arguments(), MAX_THINKING)))
                              .inside(Style.INSET));
      // As it was written, since code will read it.
      return Block.stack(
          opening,
          said.isEmpty() ? Block.NONE : Block.of(Style.TEXT, Texts.cutMiddle(said, MAX_THINKING)),
          Block.stack(asked.toList()));
    }
    if (replied != null && replied.reply().message().calls().isEmpty()) {
      Block answer = said.isBlank() ? quietly("The model said nothing.") : Markdown.answer(said);
      return Block.stack(
          Layout.row(label, opening),
          Layout.row(viewer.say("Answer"), Block.stack(answer, calls.draw(over))));
    }
    Block words = said.isBlank() ? Block.NONE : Markdown.draw(said).inside(Style.REMARK);
    boolean waiting = streaming && thought.isEmpty() && said.isBlank();
    return Layout.row(
        label,
        Block.stack(
            opening, waiting ? quietly("Waiting for the model…") : words, calls.draw(over)));
  }

  private Block request(boolean withTime) {
    Usage usage = replied == null ? Usage.NONE : replied.reply().usage();
    long tokens = usage.input();
    long cached = usage.cachedInput();
    String size =
        Texts.count(messages, "message")
            + (tokens > 0 ? " · " + Texts.count(tokens, "token") : "")
            + (cached > 0 ? " (" + Texts.number(cached) + " cached)" : "");
    String facts = viewer.say(size) + (withTime ? dotted(time()) : "");
    String title = viewer.say("What the model saw");
    String text = title + ": " + facts + (requestShown ? "\n" + Plain.indent(seen.text()) : "");
    return new Block(Layout.aside(title, Style.SPAN.of(facts), requestShown, seen.html()), text);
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
    if (replied == null) {
      return Block.NONE;
    }
    Reply reply = replied.reply();
    return switch (reply.origin()) {
      case LIVE, REPLAYED -> Block.NONE;
      case REPLAYED_OUT_OF_ORDER ->
          marked(Accent.AMBER, "out of order", "recorded for this prompt after other turns");
      case REPLAYED_NEAREST ->
          marked(Accent.AMBER, "differs", "recorded for a request that is not quite this one");
      case LIVE_AFTER_MISS ->
          marked(Accent.VIOLET, "live", "not in the recording, so " + reply.model() + " was asked");
    };
  }

  private Block cutShort() {
    return replied != null && replied.reply().cutShort()
        ? marked(Accent.AMBER, "cut short", "the reply reached the model's token limit")
        : Block.NONE;
  }

  private String time() {
    return replied == null || replied.reply().origin().isReplayed()
        ? ""
        : Formats.duration(replied.took());
  }

  private Block marked(Accent accent, String mark, String why) {
    Block badge = Layout.badge(accent, viewer.say(mark));
    String meaning = viewer.say(why);
    return new Block(
        Style.INSET.of(badge.html(), " ", Style.QUIET.of(meaning)), badge.text() + " " + meaning);
  }

  private Block quietly(String words) {
    return Block.of(Style.QUIET, viewer.say(words)).inside(Style.INSET);
  }

  private static String dotted(String fact) {
    return fact.isEmpty() ? "" : " · " + fact;
  }
}
