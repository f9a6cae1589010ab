package dev.iagent.model.rails;

import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;

/**
 * Takes a task's first step itself, and reads the small files and the notes that the task speaks
 * of. A small model would often guess what is in them.
 */
record ReadFirst(String modelName, Workspace workspace, boolean hasNotes, int maxSteps)
    implements Rail {
  private static final int MAX_FILES = 3;
  private static final int MAX_BYTES = 2_000;
  private static final int FEWEST_STEPS = 4; // A lower limit leaves no step to spare.

  @Override
  public Reply reply(Step step) {
    Request request = step.request();
    List<Message> messages = request.messages();
    List<ToolCall> calls = new ArrayList<>();
    List<Text> subjects = new ArrayList<>();
    if (maxSteps >= FEWEST_STEPS
        && messages.get(messages.size() - 1) instanceof Message.User task
        && !new TaskWords(task.prompt()).forbidsReading()) {
      for (String name : filesIn(task.prompt(), request)) {
        calls.add(Steps.newRead(name));
        subjects.add(Text.verbatim("`" + name + "`"));
      }
      if (hasNotes
          && Steps.offers(request, "recall_notes")
          && new TaskWords(task.prompt()).speaksOfNotes()) {
        calls.add(Steps.newCall("recall_notes", "{}"));
        subjects.add(Text.of("the notes"));
      }
    }
    if (calls.isEmpty()) {
      return step.ask();
    }
    step.say("Read before the model is asked: {0}.", Text.join(", ", subjects));
    var message = new Message.Assistant("", "", calls, null);
    return new Reply(message, Usage.NONE, /* cutShort= */ false, modelName, Reply.Origin.LIVE);
  }

  private List<String> filesIn(String task, Request request) {
    return NamedFiles.existing(task, workspace).stream()
        .filter(name -> Steps.offers(request, "read_file"))
        .filter(name -> !name.startsWith(".") && !name.contains("/.")) // It may hold secrets.
        .filter(name -> !task.contains("@" + name)) // It is attached.
        .filter(name -> NamedFiles.size(name, workspace).orElse(Long.MAX_VALUE) <= MAX_BYTES)
        .limit(MAX_FILES)
        .toList();
  }
}
