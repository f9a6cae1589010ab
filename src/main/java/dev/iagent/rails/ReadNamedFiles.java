package dev.iagent.rails;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.Json;
import dev.iagent.core.Message;
import dev.iagent.core.Model;
import dev.iagent.core.NamedModel;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import dev.iagent.core.ToolCall;
import dev.iagent.core.Usage;
import dev.iagent.workspace.Workspace;
import java.util.List;
import java.util.function.Consumer;

/**
 * Takes a task's first step itself, and reads the small files that the task names. A small model
 * would often guess what is in them.
 */
record ReadNamedFiles(NamedModel model, Workspace workspace, int maxSteps) implements Model {
  private static final int MOST_FILES = 3;
  private static final int MOST_BYTES = 2_000;
  private static final int FEWEST_STEPS = 4; // A lower limit leaves no step to spare.

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    List<String> names = maxSteps < FEWEST_STEPS ? List.of() : filesToRead(request);
    if (names.isEmpty()) {
      return model.model().reply(request, events, cancellation);
    }
    events.accept(
        new Event.Intervened(
            "The task names `%s`, which is read before the model is asked."
                .formatted(String.join("`, `", names))));
    List<ToolCall> calls =
        names.stream()
            .map(name -> Steps.newCall("read_file", Json.object().put("path", name).toString()))
            .toList();
    var message = new Message.Assistant("", "", calls, null);
    return new Reply(message, Usage.NONE, /* cutShort= */ false, model.name(), Reply.Origin.LIVE);
  }

  private List<String> filesToRead(Request request) {
    List<Message> messages = request.messages();
    if (!(messages.get(messages.size() - 1) instanceof Message.User task)
        || !Steps.offers(request, "read_file")) {
      return List.of();
    }
    return NamedFiles.in(task.prompt(), workspace).stream()
        .filter(name -> !task.prompt().contains("@" + name)) // It is attached.
        .filter(name -> NamedFiles.size(name, workspace).orElse(Long.MAX_VALUE) <= MOST_BYTES)
        .limit(MOST_FILES)
        .toList();
  }
}
