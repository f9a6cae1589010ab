package dev.iagent.cell.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Usage;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Short ways to write the events of a run. */
final class Events {
  static final Path HOME =
      Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));

  private Events() {}

  /** Something that happens to a call. */
  record OfCall(ToolCall call, Event event) {}

  static Event started() {
    return started("", new Event.Source("qwen3", "", null), HOME.resolve("demo"), false);
  }

  static Event started(String agent, Event.Source source, Path workspace, boolean isTemporary) {
    return new Event.Header(
        agent,
        source,
        new Event.Place(
            workspace, isTemporary, HOME.resolve("log.jsonl"), Text.of("no sandbox"), 0));
  }

  static OfCall running(ToolCall call) {
    return new OfCall(call, new Event.CallStarted(call, null, 0));
  }

  static Event step(int number, Message... messages) {
    var tools = List.of(ToolSpec.named("bash", "Runs a command.").build());
    return new Event.RequestStarted(
        number, 50, 0, new Request("Be brief.", List.of(messages), tools));
  }

  static Event replied(String thinking, String text, ToolCall... calls) {
    return replied(Reply.Origin.LIVE, new Message.Assistant(text, thinking, List.of(calls), null));
  }

  static Event replied(Reply.Origin origin, Message.Assistant message) {
    var reply = new Reply(message, new Usage(3410, 0, 20, 0.0105), false, "qwen3", origin);
    return new Event.Replied(reply);
  }

  static ToolCall call(String name, String... namesAndValues) {
    ObjectNode arguments = Json.object();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      arguments.put(namesAndValues[i], namesAndValues[i + 1]);
    }
    return new ToolCall("call", name, arguments.toString());
  }

  static OfCall finished(ToolCall call, ToolResult result) {
    return new OfCall(call, new Event.CallFinished(result));
  }

  static Event ended(boolean answered) {
    return answered ? new Event.RunEnded("") : new Event.Failed(Text.NONE);
  }

  static FileChange created(String path, String text) {
    return new FileChange(path, null, content(text.getBytes(UTF_8)));
  }

  static FileChange edited(String path, String before, String after) {
    return new FileChange(path, content(before.getBytes(UTF_8)), content(after.getBytes(UTF_8)));
  }

  static Event files(FileChange... changes) {
    return new Event.FilesChanged(List.of(changes));
  }

  static FileChange.Content content(byte[] bytes) {
    return new FileChange.Content() {
      @Override
      public long size() {
        return bytes.length;
      }

      @Override
      public Optional<byte[]> bytes() {
        return Optional.of(bytes);
      }
    };
  }
}
