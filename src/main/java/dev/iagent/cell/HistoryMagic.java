package dev.iagent.cell;

import dev.iagent.cell.render.Formats;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Views;
import dev.iagent.conversation.ConversationLog;
import dev.iagent.conversation.EarlierLogs;
import dev.iagent.conversation.EarlierLogs.Match;
import dev.iagent.conversation.History;
import dev.iagent.conversation.SavedConversation;
import dev.iagent.conversation.Turn;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** {@code %history}. */
record HistoryMagic(History history, Settings settings) implements Magic {
  private static final Flag SAVE = new Flag("save", "FILE", "Writes the conversation to a file.");
  private static final Flag LOAD =
      new Flag("load", "FILE", "Replaces it with a saved one, or with the one in a log.");
  private static final Flag RESUME =
      new Flag("resume", "", "Replaces it with the one that this notebook had before a restart.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%history [--save FILE | --load FILE | --resume]",
        "Shows the conversation, with the turns that rewinds have set aside.",
        Takes.NOTHING,
        List.of(SAVE, LOAD, RESUME),
        "%history --save chat.jsonl");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    call.flags().keySet().forEach(flag -> call.allowOnly(flag.typed(), flag));
    if (call.has(SAVE)) {
      save(call.value(SAVE).orElseThrow(), cell);
    } else if (call.has(LOAD)) {
      String name = call.value(LOAD).orElseThrow();
      var saved = SavedConversation.load(settings.file(name), name);
      report(
          saved, name, history.replaceWith(saved.turns(), false, cell.transaction().run()), cell);
    } else if (call.has(RESUME)) {
      resume(cell);
    } else {
      cell.show(
          history.turns().isEmpty()
              ? Views.message(cell.words("The conversation is empty."))
              : draw(history.turns(), cell));
    }
  }

  private void save(String name, RunningCell cell) {
    List<Turn> turns = history.turns().stream().filter(turn -> !turn.isSetAside()).toList();
    if (turns.isEmpty()) {
      throw new IagentException(
          "The conversation is empty, so nothing was saved.", "Run a task first.");
    }
    SavedConversation.save(turns, settings.file(name), name, settings.secrets());
    cell.say("Saved {#0} turn(s) to `{1}`.", turns.size(), name);
  }

  private void resume(RunningCell cell) {
    if (history.isResumed()) {
      cell.say("The earlier conversation has been resumed already, so nothing changes.");
      return;
    }
    EarlierLogs.Found log =
        new EarlierLogs(history, cell.context().cancellation())
            .best(cell::warn)
            .orElseThrow(
                () ->
                    new IagentException(
                        "No earlier conversation was logged in this folder.",
                        "%history --load FILE takes a saved one."));
    String name = Formats.path(log.file());
    List<Turn> turns = log.saved().turns();
    if (turns.isEmpty()) {
      cell.say("The conversation was empty when `{0}` ended, so nothing changes.", name);
      return;
    }
    boolean sameCells = log.match() != Match.FOLDER;
    report(log.saved(), name, history.resume(turns, sameCells, cell.transaction().run()), cell);
    sayWhose(log, cell);
    history.remember(
        history.newRun(null),
        "The kernel was restarted, so the interpreter is empty of all that earlier turns defined in Python or Java. Files and notes are still there.");
  }

  private static void sayWhose(EarlierLogs.Found log, RunningCell cell) {
    Text notebook = log.notebook().isEmpty() ? Text.NONE : Text.of(" (`{0}`)", log.notebook());
    if (log.match() == Match.CELLS) {
      cell.say("It is known by this notebook's cells{0}.", notebook);
    } else {
      cell.warn(
          log.match() != Match.NAME
              ? "It is another notebook's{0}, as none was found for this one. `%reset` forgets it."
              : notebook.isEmpty()
                  ? "It may be another notebook's: no cell shows it to be this one's, only the folder. `%history` shows it, and `%reset` forgets it."
                  : "It may be another notebook's: no cell shows it to be this one's, only the name{0}. `%history` shows it, and `%reset` forgets it.",
          notebook);
    }
  }

  private void report(SavedConversation saved, String name, int setAside, RunningCell cell) {
    cell.say(
        setAside == 0
            ? "The conversation is now the {#0} turn(s) of `{1}`."
            : "The conversation is now the {#0} turn(s) of `{1}`, with {#2} turn(s) set aside.",
        saved.turns().size(),
        name,
        setAside);
    saved.warning().ifPresent(cell::warn);
    history.log().flush().ifPresent(cell::warn);
  }

  private static Output draw(List<Turn> turns, RunningCell cell) {
    Map<String, Integer> counts = new HashMap<>();
    List<Output> drawn = new ArrayList<>();
    for (Turn turn : turns) {
      String place =
          turn.isSetAside()
              ? cell.words("Set aside")
              : cell.words("Turn {0}", counts.merge(turn.agent(), 1, Integer::sum));
      String title = turn.agent().isEmpty() ? place : place + " · " + turn.agent();
      Output one = Views.conversation(title, turn.messages(), cell.trace().viewer());
      drawn.add(turn.isSetAside() ? Views.faded(one) : one);
    }
    return Views.stack(drawn);
  }

  /** {@code %reset}. */
  record ResetMagic(History history, LastRun lastRun) implements Magic {
    @Override
    public Declaration declaration() {
      return new Declaration(
          "%reset",
          "Forgets the conversation, of named agents too. Notes and files stay.",
          Takes.NOTHING,
          List.of());
    }

    @Override
    public void run(Invocation call, RunningCell cell) {
      history.reset();
      lastRun.forget();
      // Logged even if there was nothing to forget, so that --resume looks no further back.
      ConversationLog log = history.log();
      log.startAnew(cell.transaction().run(), List.of());
      log.flush().ifPresent(cell::warn);
      cell.say("The conversation is forgotten. Notes and files stay.");
    }
  }
}
