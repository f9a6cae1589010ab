package dev.iagent.model.rails;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Cancellation;
import dev.iagent.workspace.Workspace;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Holds back a write that would replace a file which the model has never seen, or most of one that
 * it has. A small model takes write_file to mean "add" or "save".
 */
final class CarefulOverwrites implements Model {
  private final Model model;
  private final Workspace workspace;
  private final Set<String> questioned = new HashSet<>();

  CarefulOverwrites(Model model, Workspace workspace) {
    this.model = model;
    this.workspace = workspace;
  }

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    Reply reply = model.reply(request, events, cancellation);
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
      events.accept(
          new Event.Intervened(
              "The model was about to overwrite `" + path + "` unread, so it is read first."));
      return reply.saying(new Message.Assistant("", "", List.of(Steps.newRead(path)), null));
    }
    int newSize = Steps.argument(write, "content").getBytes(StandardCharsets.UTF_8).length;
    if (newSize > size / 2 || !questioned.add(path)) {
      return reply;
    }
    events.accept(
        new Event.Intervened(
            "The model was about to drop most of `" + path + "`, so it was asked again."));
    String warning =
        "Careful: write_file erases all that %s holds now. If you use it, give the whole text of the file, old lines too."
            .formatted(path);
    return Steps.inPlaceOf(reply, reply(Steps.nudged(request, warning), events, cancellation));
  }

  // Since an earlier task, the user may have changed the file.
  private static Stream<ToolResult> inThisTask(Request request, String tool, String path) {
    return Steps.latestResults(request, Integer.MAX_VALUE).stream()
        .filter(done -> done.call().name().equals(tool) && Steps.path(done.call()).equals(path))
        .map(Message.Result::result);
  }
}
