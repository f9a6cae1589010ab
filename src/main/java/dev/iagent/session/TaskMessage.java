package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.RunContext;
import dev.iagent.model.replay.RequestDigest;
import dev.iagent.session.data.Attachments;
import dev.iagent.session.data.CellsAbove;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.Hashes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a task's first message: its prompt with the variables filled in, and its attachments. */
final class TaskMessage {
  private final Settings settings;
  private final Workbench workbench;
  private final RunContext context;
  private final List<Part> parts = new ArrayList<>();
  private final Map<String, String> digests = new LinkedHashMap<>();

  TaskMessage(Settings settings, Workbench workbench, RunContext context) {
    this.settings = settings;
    this.workbench = workbench;
    this.context = context;
  }

  /** {@code past} is the conversation so far. */
  Message.User write(
      Task task,
      boolean hasPython,
      List<Message> past,
      @Nullable String cellId,
      boolean isReplayed) {
    Set<String> names = Variables.namesIn(task.prompt());
    Interpreters interpreters = workbench.interpreters();
    Interpreter.Globals globals =
        names.isEmpty() && !hasPython
            ? new Interpreter.Globals(Map.of(), Map.of())
            : interpreters.look(names, false, context);
    Values values = Values.of(interpreters.variables(), globals);
    String prompt = fill(task.prompt(), values, interpreters.variables());
    attach(task.prompt(), values, cellId, isReplayed);
    if (hasPython) {
      describePython(globals, past);
    }
    Stream.of(task.handover().text(), task.schema() == null ? "" : task.schema().instruction())
        .filter(text -> !text.isEmpty())
        .forEach(text -> parts.add(new Part.Text(text)));
    context.emit(new Event.ContextGiven(digests));
    return new Message.User(prompt, parts);
  }

  /**
   * Fills in the variables. Those from Python or Java are also noted, so that a replay sees a
   * change.
   */
  private String fill(String prompt, Values values, Variables notebooks) {
    Map<String, String> recorded = notebooks.texts();
    for (String name : Variables.namesIn(prompt)) {
      String value = values.byName().get(name);
      if (value == null) {
        context.notice("There is no variable `{0}`, so `{{{0}}}` stays as it is.", name);
      } else if (!value.equals(recorded.get(name))) {
        note("{{" + name + "}}", value);
      }
    }
    return settings.secrets().mask(values.inProse(prompt));
  }

  private void attach(String prompt, Values values, @Nullable String cellId, boolean isReplayed) {
    Attachments found =
        Attachments.find(
            prompt,
            values::inProse,
            workbench.workspace(),
            settings.secrets(),
            context::notice,
            context.cancellation());
    if (found.wantsNotebook()) {
      CellsAbove.find(
              settings.folder(), settings.notebookName(), cellId, prompt, context.cancellation())
          .ifPresentOrElse(
              above -> {
                parts.addAll(above.parts(settings.secrets()));
                note("@notebook", above.sources());
                context.emit(new Event.Remark(above.describe(!isReplayed)));
              },
              () ->
                  context.notice(
                      "No saved notebook here has this cell, so `@notebook` attaches nothing. Save it, and run the cell again."));
    }
    found
        .byName()
        .forEach(
            (name, attached) -> {
              parts.addAll(attached);
              note("@" + name, attached.toString());
            });
  }

  /**
   * Tells of Python's variables, but not their values, unless the conversation has them already.
   */
  private void describePython(Interpreter.Globals globals, List<Message> past) {
    List<Part> told =
        past.stream()
            .filter(Message.User.class::isInstance)
            .flatMap(message -> ((Message.User) message).attachments().stream())
            .toList();
    var variables =
        new Part.Text(
            globals.shapes().entrySet().stream()
                .map(each -> each.getKey() + ": " + each.getValue())
                .collect(Collectors.joining("\n", RequestDigest.VARIABLES, "")));
    if (!globals.shapes().isEmpty() && !told.contains(variables)) {
      parts.add(variables);
    }
    globals.shapes().forEach(this::note);
  }

  private void note(String name, String content) {
    digests.put(name, Hashes.sha256(content).substring(0, 8));
  }
}
