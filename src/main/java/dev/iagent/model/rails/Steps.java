package dev.iagent.model.rails;

import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What the guard rails read from a request, and the small changes that they make. */
final class Steps {
  private Steps() {}

  /** The user's words in the task that is under way. */
  static String task(Request request) {
    List<Message> messages = request.messages();
    for (int i = messages.size() - 1; i >= 0; i--) {
      if (messages.get(i) instanceof Message.User user && !user.isAside()) {
        return user.prompt();
      }
    }
    return "";
  }

  /** The latest results since the task or the last answer, newest first. */
  static List<Message.Result> latestResults(Request request, int most) {
    List<Message.Result> results = new ArrayList<>();
    List<Message> messages = request.messages();
    for (int i = messages.size() - 1; i >= 0 && results.size() < most; i--) {
      if ((messages.get(i) instanceof Message.User user && !user.isAside())
          || (messages.get(i) instanceof Message.Assistant said && said.calls().isEmpty())) {
        break;
      } else if (messages.get(i) instanceof Message.Result result) {
        results.add(result);
      }
    }
    return Collections.unmodifiableList(results);
  }

  /** Whether they are the same call with the same result. */
  static boolean isRepeat(Message.Result one, Message.Result other) {
    return one.call().name().equals(other.call().name())
        && one.result().equals(other.result())
        && (one.call().arguments().equals(other.call().arguments())
            || Json.parseObject(one.call().arguments())
                .filter(a -> Json.parseObject(other.call().arguments()).equals(Optional.of(a)))
                .isPresent());
  }

  /** The last line of a reply's thinking, which may run to pages. */
  static String lastThought(Message.Assistant reply) {
    return reply.thinking().substring(reply.thinking().lastIndexOf('\n') + 1);
  }

  static boolean offers(Request request, String tool) {
    return request.tools().stream().anyMatch(spec -> spec.name().equals(tool));
  }

  /** Empty if the call has none. */
  static String argument(ToolCall call, String name) {
    return Json.parseObject(call.arguments()).map(json -> json.path(name).asText()).orElse("");
  }

  static String path(ToolCall call) {
    return argument(call, "path").replaceFirst("^\\./", "");
  }

  /** A call that did not come from a provider, with an id that every provider takes. */
  static ToolCall newCall(String name, String arguments) {
    return new ToolCall(
        UUID.randomUUID().toString().replace("-", "").substring(0, 9), name, arguments);
  }

  static ToolCall newRead(String path) {
    return newCall("read_file", Json.object().put("path", path).toString());
  }

  static ToolCall newAppend(String path, String lines) {
    return newCall(
        "edit_file",
        Json.object().put("path", path).put("old_str", "").put("new_str", lines).toString());
  }

  /** Empty if there is no such file in the workspace. */
  static Optional<Path> file(String name, Workspace workspace) {
    try {
      return Optional.of(workspace.resolve(name)).filter(Files::isRegularFile);
    } catch (IagentException e) {
      return Optional.empty();
    }
  }

  /** The second reply, charged for the first too. */
  static Reply inPlaceOf(Reply first, Reply second) {
    return new Reply(
        second.message(),
        first.usage().plus(second.usage()),
        second.cutShort(),
        second.model(),
        second.origin());
  }
}
