package dev.iagent.rails;

import static java.util.stream.Collectors.joining;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.Json;
import dev.iagent.core.Message;
import dev.iagent.core.Model;
import dev.iagent.core.Reply;
import dev.iagent.core.Request;
import dev.iagent.core.Texts;
import dev.iagent.core.ToolCall;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Holds back a write that would replace a file which the model has never seen, or most of one that
 * it has. A small model takes write_file to mean "add" or "save".
 */
final class CarefulOverwrites implements Model {
  private static final Set<String> SHOW_A_FILE = Set.of("read_file", "write_file");
  private static final int LINES = 60;
  private static final int MOST_BYTES = 2_000; // The whole text goes into the conversation.
  private static final Pattern APPEND =
      Pattern.compile("(?i)\\bappend|\\b(at|to) the end\\b|追加|末尾");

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
    if (Steps.offers(request, "read_file") && !has(request, SHOW_A_FILE, path)) {
      events.accept(
          new Event.Intervened(
              "The model was about to overwrite `" + path + "` unread, so it is read first."));
      String arguments = Json.object().put("path", path).put("limit", LINES).toString();
      List<ToolCall> read = List.of(Steps.newCall("read_file", arguments));
      return Steps.saying(reply, new Message.Assistant("", "", read, null));
    }
    Optional<String> whole = appended(write, reply.message().thinking());
    if (whole.isPresent()) {
      events.accept(
          new Event.Intervened(
              "The model meant to append to `" + path + "`, so the old text is kept."));
      String arguments = Json.object().put("path", path).put("content", whole.get()).toString();
      List<ToolCall> mended = List.of(Steps.newCall("write_file", arguments));
      return Steps.saying(
          reply, new Message.Assistant("", reply.message().thinking(), mended, null));
    }
    int newSize = Steps.argument(write, "content").getBytes(StandardCharsets.UTF_8).length;
    if (newSize > size / 2 || has(request, Set.of("write_file"), path) || !questioned.add(path)) {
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

  /**
   * The file's text with the call's after it, if the model says "append" and gives only the end.
   */
  private Optional<String> appended(ToolCall write, String thought) {
    String path = Steps.path(write);
    if (!APPEND.matcher(thought).find()
        || NamedFiles.size(path, workspace).orElse(0) > MOST_BYTES) {
      return Optional.empty();
    }
    try {
      String old = Files.readString(workspace.resolve(path));
      String added = Steps.argument(write, "content");
      String newline = old.contains("\r\n") ? "\r\n" : "\n";
      String end =
          added.lines().dropWhile(String::isEmpty).map(line -> line + newline).collect(joining());
      boolean hasOldText =
          Texts.withoutBom(old)
              .lines()
              .filter(line -> !line.isBlank())
              .anyMatch(added.lines().toList()::contains);
      return hasOldText
          ? Optional.empty()
          : Optional.of(old + (old.endsWith("\n") ? "" : newline) + end);
    } catch (IOException e) {
      return Optional.empty(); // It is not UTF-8, and would be damaged.
    }
  }

  private static boolean has(Request request, Set<String> tools, String path) {
    return request.messages().stream()
        .anyMatch(
            message ->
                message instanceof Message.Result done
                    && tools.contains(done.call().name())
                    && Steps.path(done.call()).equals(path));
  }
}
