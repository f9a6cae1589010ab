package dev.iagent.model.rails;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.LimitReached;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Json;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Holds back a change that would lose something: a file that the model has not read, most of one
 * that it has, or an assertion. Whether the task asks for that is put to the model as a choice of
 * two, which it makes better than it made the change.
 */
record CarefulChanges(Workspace workspace) implements Rail {
  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern ASSERTION = Pattern.compile("^\\s*+(\\w+\\.)?assert");

  /** What a call would do to the text of a file. */
  private record Change(String path, String before, String after, boolean isWhole) {
    Stream<String> lost() {
      return onlyIn(before, after);
    }

    boolean replacesMost() {
      return isWhole
          && onlyIn(after, before).findAny().isPresent()
          && 2 * lost().count() >= onlyIn(before, "").count();
    }

    boolean losesAssertion() {
      return lost().anyMatch(ASSERTION.asPredicate());
    }

    private static Stream<String> onlyIn(String text, String other) {
      Set<String> others = other.lines().map(Change::bare).collect(toSet());
      return text.lines().filter(not(String::isBlank)).filter(line -> !others.contains(bare(line)));
    }

    // A model that copies a line often spaces or quotes it in another way.
    private static String bare(String line) {
      return line.replaceAll("[\\s'\"]", "");
    }
  }

  @Override
  public Reply reply(Step step) {
    Reply reply = withLinesKept(step);
    return weakened(reply).map(path -> keepingAssertion(step, reply, path)).orElse(reply);
  }

  private Reply withLinesKept(Step step) {
    Request request = step.request();
    Reply reply = step.ask();
    Change change = change(reply).orElse(null);
    if (change == null
        || inThisTask(request, "write_file", change.path()).anyMatch(ToolResult::ok)) {
      return reply; // What it has written itself is no loss.
    }
    String path = change.path();
    if (Steps.offers(request, "read_file")
        && !Steps.task(request).contains("@" + path)
        && inThisTask(request, "read_file", path).findAny().isEmpty()) {
      step.say("The model was about to change `{0}` unread, so it is read first.", path);
      String thinking = reply.message().thinking();
      return reply.saying(new Message.Assistant("", thinking, List.of(Steps.newRead(path)), null));
    }
    return change.replacesMost() ? keepingLines(step, reply, change) : reply;
  }

  /** The file in which a reply would alter an assertion. */
  private Optional<String> weakened(Reply reply) {
    return change(reply).filter(Change::losesAssertion).map(Change::path);
  }

  private Reply keepingAssertion(Step step, Reply reply, String path) {
    String question = "Does the user ask you to rewrite an assertion, or to mend the code?";
    Reply choice = choose(step, question, "mend the code", "rewrite an assertion");
    Reply charged = Steps.inPlaceOf(choice, reply);
    if (choice.message().text().equals("rewrite an assertion")) {
      return charged;
    }
    step.say("The model was about to change an assertion in `{0}`, so it was asked again.", path);
    Step again =
        step.nudged(
            "The assertions are right, and must stay as they are. Mend the code that they test.");
    Reply second = withLinesKept(again);
    if (weakened(second).isPresent()) {
      throw new LimitReached(
          "The model could not mend the code without changing an assertion in `{0}`.",
          "Tell it what is wrong, or that the assertion is to change.", path);
    }
    return Steps.inPlaceOf(charged, second);
  }

  private static Reply keepingLines(Step step, Reply reply, Change change) {
    String question =
        "Are the lines that %s has now to be kept, or deleted?".formatted(change.path());
    Reply choice = choose(step, question, "kept", "deleted");
    Reply charged = Steps.inPlaceOf(choice, reply);
    if (choice.message().text().equals("deleted")) {
      return charged;
    }
    step.say("The model was about to drop most of `{0}`, so it was asked again.", change.path());
    String nudge =
        Steps.offers(step.request(), "edit_file")
            ? JsonDialogue.KEEP_LINES
            : "Give the whole text of the file, with all its old lines.";
    return Steps.inPlaceOf(charged, step.nudged(nudge).ask());
  }

  private static Reply choose(Step step, String question, String one, String other) {
    ObjectNode choices = Json.object();
    choices.putArray("enum").add(one).add(other);
    String words = "First a question. %s Answer \"%s\" or \"%s\".".formatted(question, one, other);
    Request asked = step.nudged(words).request().withSchema(choices);
    return step.next().reply(asked, unseen -> {}, step.cancellation());
  }

  private Optional<Change> change(Reply reply) {
    return reply.message().calls().stream().flatMap(call -> change(call).stream()).findFirst();
  }

  /** Empty unless the call changes a file that holds something. */
  private Optional<Change> change(ToolCall call) {
    boolean isWhole = call.name().equals("write_file");
    String old = Steps.argument(call, "old_str");
    if (!isWhole && !call.name().equals("edit_file")) {
      return Optional.empty();
    }
    String path = Steps.path(call);
    String text = Steps.argument(call, isWhole ? "content" : "new_str");
    return Steps.file(path, workspace)
        .map(CarefulChanges::start)
        .filter(not(String::isEmpty))
        .map(
            before ->
                new Change(
                    path,
                    before,
                    isWhole
                        ? text
                        : old.isEmpty() ? before + "\n" + text : before.replace(old, text),
                    isWhole));
  }

  private static String start(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return new String(bytes.readNBytes(MAX_BYTES), StandardCharsets.UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      return ""; // The call will meet the same fault, and report it.
    }
  }

  // Since an earlier task, the user may have changed the file.
  private static Stream<ToolResult> inThisTask(Request request, String tool, String path) {
    return Steps.latestResults(request, Integer.MAX_VALUE).stream()
        .filter(done -> done.call().name().equals(tool) && Steps.path(done.call()).equals(path))
        .map(Message.Result::result);
  }
}
