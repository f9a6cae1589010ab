package dev.iagent.rails;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.Json;
import dev.iagent.core.Message;
import dev.iagent.core.Model;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import dev.iagent.core.ToolCall;
import dev.iagent.workspace.Workspace;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Turns a call that would overwrite a file which the model has never seen into a read of it. */
record ReadBeforeWrite(Model model, Workspace workspace) implements Model {
  private static final Set<String> SHOW_A_FILE = Set.of("read_file", "write_file");
  private static final int LINES = 60;

  @Override
  public Reply reply(Request request, Consumer<Event> events, Cancellation cancellation) {
    Reply reply = model.reply(request, events, cancellation);
    for (ToolCall call : reply.message().calls()) {
      String path = Steps.path(call);
      if (call.name().equals("write_file") && isUnseen(path, request)) {
        events.accept(
            new Event.Intervened(
                "The model was about to overwrite `" + path + "` unread, so it is read first."));
        String arguments = Json.object().put("path", path).put("limit", LINES).toString();
        List<ToolCall> read = List.of(Steps.newCall("read_file", arguments));
        return Steps.saying(reply, new Message.Assistant("", "", read, null));
      }
    }
    return reply;
  }

  private boolean isUnseen(String path, Request request) {
    return Steps.offers(request, "read_file")
        && NamedFiles.size(path, workspace).orElse(0) > 0
        && request.messages().stream().noneMatch(message -> shows(message, path));
  }

  private static boolean shows(Message message, String path) {
    return message instanceof Message.Result result
        ? SHOW_A_FILE.contains(result.call().name()) && Steps.path(result.call()).equals(path)
        : message instanceof Message.User user && user.prompt().contains("@" + path);
  }
}
