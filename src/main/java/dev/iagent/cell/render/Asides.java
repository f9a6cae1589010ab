package dev.iagent.cell.render;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Event.Todo;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;

/** Draws the notes of a span: a notice, a request for approval, a summary, the files made. */
final class Asides {
  private Asides() {}

  /** Empty for a note that only changes how its span is drawn, and for any other event. */
  static Block draw(Event event, Viewer viewer) {
    if (event instanceof Event.Notice notice) {
      return Layout.notice(viewer.say(notice.text()));
    } else if (event instanceof Event.Remark remark) {
      return Layout.remark(viewer.say(remark.text()));
    } else if (event instanceof Event.Forked fork) {
      return Block.stack(
          Layout.remark(
              viewer.say(
                  "A fork of run {0} {1}, in a copy of the workspace.", fork.run(), start(fork))),
          changes(fork, viewer));
    } else if (event instanceof Event.Progress progress) {
      return Layout.remark(viewer.say(progress.text()));
    } else if (event instanceof Event.Intervened rail) {
      return guardRail(viewer.say(rail.text()), viewer);
    } else if (event instanceof Event.Answered answered) {
      return answer(answered, viewer);
    } else if (event instanceof Event.ApprovalAsked asked) {
      return approval(asked, viewer);
    } else if (event instanceof Event.Summarised made) {
      return summary(made, viewer);
    } else if (event instanceof Event.TeamAnswered team) {
      return Layout.row(viewer.say("Answer"), Markdown.answer(viewer.mask(team.answer()), viewer));
    } else if (event instanceof Event.DataShown data) {
      return Layout.row(viewer.say("Data"), DataView.draw(data.value(), viewer));
    }
    return event instanceof Event.FilesChanged files
        ? new FileCards(viewer).draw(files.changes())
        : Block.NONE;
  }

  /** Whether a note is a result of the whole run, and so no part of its last step. */
  static boolean standsAlone(Event event) {
    return event instanceof Event.TeamAnswered
        || event instanceof Event.DataShown
        || event instanceof Event.FilesChanged;
  }

  /** Where a fork starts, by the step that the user typed. */
  static Text start(Event.Forked fork) {
    return fork.followsResult()
        ? Text.of("after step {0}", fork.step() - 1)
        : Text.of("from step {0}", fork.step());
  }

  /** The results and hints that were put into a fork. */
  static Block changes(Event.Forked fork, Viewer viewer) {
    return Block.stack(fork.changes().stream().map(change -> change(change, viewer)).toList());
  }

  private static Block change(Event.Change change, Viewer viewer) {
    String brief = Texts.cutMiddle(viewer.mask(change.text()), 600);
    return Layout.remark(
        viewer.say(
            change.place() == 0
                ? Text.of("Your hint before step {0}: {1}", change.step(), brief)
                : Text.of(
                    "Your result for call {0} of step {1}: {2}",
                    change.place(), change.step(), brief)));
  }

  /** Shows all that would happen: the diff if it is known, else the command, code or arguments. */
  private static Block approval(Event.ApprovalAsked asked, Viewer viewer) {
    Block why =
        Layout.notice(
            viewer.say("`{0}` asks first, as it {1}.", asked.tool().name(), asked.reason()));
    if (asked.change() != null) {
      return Block.stack(why, new FileCards(viewer).proposed(asked.change()));
    }
    JsonNode arguments = asked.arguments();
    String text =
        asked.tool().language().isEmpty()
            ? arguments.toPrettyString()
            : arguments.path(asked.tool().mainParameter()).asText();
    // Not cut, as a listing would be: the harm could be in the part left out.
    return Block.stack(why, Block.of(Style.TEXT, viewer.mask(text)).inside(Style.CODE_BLOCK));
  }

  private static Block answer(Event.Answered answered, Viewer viewer) {
    String question = viewer.say(answered.question()).strip();
    String answer =
        answered.answer().isBlank() ? "⏎" : Texts.cutMiddle(viewer.mask(answered.answer()), 2_000);
    String source = answered.isRecorded() ? " " + viewer.say("(the recorded answer)") : "";
    return new Block(
        Style.INSET.of(
            Style.QUIET.of(question), " ", Style.CODE.of(answer), Style.QUIET.of(source)),
        question + " `" + answer + "`" + source);
  }

  private static Block guardRail(String text, Viewer viewer) {
    Block badge = Layout.badge(Accent.BLUE, viewer.say("Guard rail"));
    return new Block(
        Style.INSET.of(badge.html(), " ", Style.QUIET.of(Layout.withCode(text))),
        badge.text() + " " + text);
  }

  private static Block summary(Event.Summarised made, Viewer viewer) {
    String title = viewer.say("Summarised {#0} earlier message(s) to make room", made.covers());
    return Layout.panel(
        Block.of(Accent.VIOLET.bold(), title),
        Block.of(Style.QUIET, viewer.say("the model sees this in their place")),
        true,
        Markdown.draw(made.summary().message().text(), viewer).inside(Style.INSET));
  }

  static Block checklist(List<Todo> todos) {
    return Block.stack(todos.stream().map(Asides::item).toList()).inside(Style.INSET);
  }

  private static Block item(Todo todo) {
    return switch (todo.status()) {
      case COMPLETED -> item(Accent.GREEN.text(), "☑", Style.QUIET, todo);
      case IN_PROGRESS -> item(Accent.BLUE.text(), "◐", Style.BOLD, todo);
      case PENDING -> item(Style.QUIET, "☐", Style.SPAN, todo);
    };
  }

  private static Block item(Html.Tag boxLook, String box, Html.Tag look, Todo todo) {
    return new Block(
        Style.DIV.of(boxLook.of(box), " ", look.of(todo.content())), box + " " + todo.content());
  }
}
