package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.Limits;
import dev.iagent.agent.Message;
import dev.iagent.agent.Span;
import dev.iagent.conversation.CellRun;
import dev.iagent.conversation.Past;
import dev.iagent.conversation.Turn;
import dev.iagent.util.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A task as it stood before one of its steps, and what is changed there.
 *
 * @param cell the run of the cell that gave the task
 * @param step the first that the model is asked for
 * @param others the turns of the other agents, which the task may call as tools
 * @param root the folder that the paths in {@code past} and {@code others} lead to
 * @param earlier the requests and calls that it takes over
 * @param changes all the results and hints that were put in, which a recording knows it by
 */
public record Fork(
    Task task,
    CellRun cell,
    int step,
    Past past,
    List<Turn> others,
    Path root,
    Moment moment,
    List<Span> earlier,
    List<Event.Change> changes) {

  public Fork withHint(String hint) {
    return new Fork(
        task,
        cell,
        step,
        past.plus(List.of(Message.User.aside(hint))),
        others,
        root,
        moment,
        earlier,
        Lists.plus(changes, new Event.Change(step, 0, hint)));
  }

  /** A null leaves that part as it was. */
  public Fork with(@Nullable String model, @Nullable Integer maxSteps) {
    AgentDefinition agent = model == null ? task.agent() : task.agent().withModel(model);
    int most = Math.max(step, Objects.requireNonNullElse(maxSteps, task.maxSteps()));
    var other =
        new Task(
            agent.within(new Limits(most, null, null, null)),
            task.prompt(),
            most,
            task.fresh(),
            /* stepwise= */ false,
            task.until(),
            task.schema(),
            task.handover());
    return new Fork(other, cell, step, past, others, root, moment, earlier, changes);
  }

  /** The task with its hints and results added to the prompt, which is how a recording finds it. */
  Task asRecorded() {
    return task.withPrompt(
        task.prompt() + changes.stream().map(Fork::asRecorded).collect(Collectors.joining()));
  }

  private static String asRecorded(Event.Change change) {
    String kind = change.place() == 0 ? "hint" : "result " + change.place();
    return "\n[step " + change.step() + ", " + kind + "] " + change.text();
  }
}
