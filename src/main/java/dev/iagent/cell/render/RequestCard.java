package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One request from code: open while the model works, and then folded under its reply. */
final class RequestCard implements ManyCalls.Item {
  private static final int GIST = 120;
  private static final int BRIEF = 2_000;
  private static final Html.Tag BRIEF_TEXT =
      Style.DIV.style("white-space:pre-wrap;margin:0 0 .5em 1.2em");

  private final String title;
  private final String model;
  private final Viewer viewer;
  // Drawn only when it is looked at, since most calls of a long loop never are.
  private final List<Event> undrawn = new ArrayList<>();
  private @Nullable Request request;
  private @Nullable StepView step;
  private @Nullable Reply reply;
  private boolean finished;

  RequestCard(String title, Event.RunStarted started, Viewer viewer) {
    this.title = title;
    this.model = RunFrame.player(started);
    this.viewer = viewer;
  }

  void accept(Event event) {
    undrawn.add(event);
    if (event instanceof Event.StepStarted start) {
      request = start.request();
    } else if (event instanceof Event.Replied replied) {
      reply = replied.reply();
      undrawn.removeIf(
          earlier -> earlier instanceof Event.TextDelta || earlier instanceof Event.ThinkingDelta);
    } else if (event instanceof Event.RunEnded) {
      finished = true;
    }
  }

  @Override
  public boolean isFinished() {
    return finished;
  }

  @Override
  public boolean hasFailed() {
    return finished && reply == null;
  }

  @Override
  public Block draw() {
    undrawn.forEach(this::follow);
    undrawn.clear();
    var heading = new Block(Html.of(Style.TURN.of(title), Markdown.gist(said(), GIST)), title);
    Block status =
        hasFailed()
            ? Block.of(Accent.RED.bold(), viewer.say("✕ stopped · " + model))
            : Block.of(Style.QUIET, viewer.say((finished ? "" : "working… · ") + model + mark()));
    return Layout.panel(
        heading,
        status,
        reply == null,
        step == null ? Block.NONE : step.drawAlone(finished).inside(Style.INSET));
  }

  @Override
  public Block drawBriefly() {
    if (reply == null || request == null) {
      return draw();
    }
    String asked = viewer.mask(RequestView.lastText(request));
    String line = Plain.oneLine(asked, GIST / 2) + " → " + Plain.oneLine(said(), GIST / 2) + mark();
    Html whole =
        BRIEF_TEXT.of(Texts.cutMiddle(asked, BRIEF) + "\n→ " + Texts.cutMiddle(said(), BRIEF));
    return new Block(Style.DETAILS.of(Style.QUIET_SUMMARY.of(line), whole), line);
  }

  private void follow(Event event) {
    if (event instanceof Event.StepStarted start) {
      step = new StepView(start, RequestView.Detail.WITH_PAST, viewer);
    } else if (step != null && event instanceof Event.Notice notice) {
      step.notice(Layout.notice(viewer.say(notice.text())));
    } else if (step != null) {
      step.follow(event);
    }
  }

  private String said() {
    return reply == null ? "" : viewer.mask(RunFrame.gist(reply));
  }

  private String mark() {
    return reply == null ? "" : RunFrame.mark(reply);
  }
}
