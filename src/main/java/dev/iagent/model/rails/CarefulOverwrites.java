package dev.iagent.model.rails;

import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.workspace.Workspace;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Holds back a write that would replace a file which the model has never seen, or most of one that
 * it has. A small model takes write_file to mean "add" or "save".
 */
final class CarefulOverwrites implements Rail {
  private final Workspace workspace;
  private final Set<String> questioned = new HashSet<>();

  CarefulOverwrites(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public Reply reply(Step step) {
    Request request = step.request();
    Reply reply = step.ask();
    ToolCall write =
        reply.message().calls().stream()
            .filter(call -> call.name().equals("write_file"))
            .findFirst()
            .orElse(null);
    long size = write == null ? 0 : NamedFiles.size(Steps.path(write), workspace).orElse(0);
    if (write == null || size == 0) {
      return reply;
    }
    String path = Steps.path(write);
    if (inThisTask(request, "write_file", path).anyMatch(ToolResult::ok)) {
      return reply; // The file is its own.
    }
    if (Steps.offers(request, "read_file")
        && !Steps.task(request).contains("@" + path)
        && inThisTask(request, "read_file", path).findAny().isEmpty()) {
      step.say("The model was about to overwrite `{0}` unread, so it is read first.", path);
      return reply.saying(new Message.Assistant("", "", List.of(Steps.newRead(path)), null));
    }
    int newSize = Steps.argument(write, "content").getBytes(StandardCharsets.UTF_8).length;
    if (newSize > size / 2 || !questioned.add(path)) {
      return reply;
    }
    step.say("The model was about to drop most of `{0}`, so it was asked again.", path);
    String warning =
        "Careful: write_file erases all that %s holds now. If you use it, give the whole text of the file, old lines too."
            .formatted(path);
    return Steps.inPlaceOf(reply, reply(step.nudged(warning)));
  }

  // Since an earlier task, the user may have changed the file.
  private static Stream<ToolResult> inThisTask(Request request, String tool, String path) {
    return Steps.latestResults(request, Integer.MAX_VALUE).stream()
        .filter(done -> done.call().name().equals(tool) && Steps.path(done.call()).equals(path))
        .map(Message.Result::result);
  }
}
