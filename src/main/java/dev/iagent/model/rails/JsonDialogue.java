package dev.iagent.model.rails;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.model.api.Parts;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A request rewritten so that each reply is one JSON object, with one move. A message is always
 * rewritten in the same way, so that the server's cache of the earlier steps holds.
 */
final class JsonDialogue {
  /** With this at a request's end, the model cannot use write_file. */
  static final String KEEP_LINES =
      "Keep the other lines. Use append_file to add a line, or edit_file to change one.";

  private static final int RESTATED_CHARACTERS = 600;
  private static final int SHORT_FILE = 600;
  private static final String MENDING =
      "First say in a sentence what the code gives, and what it should give. ";
  private static final String FORMAT =
      """
      You do the user's task with tools. Each reply is a JSON object with one call:
      %s

      Your first reply to a task begins with a plan of all the calls that it needs. Examples:
      %s

      Write a program in plain steps, as in "total = 0\\nfor word in words:\\n    total += len(word)\\nprint(total)\\n".
      If a test fails, mend the code, and never the test.

      """;

  private final Request original;
  private final Moves moves;
  private final List<Message> sent = new ArrayList<>();
  private ObjectNode preface = Json.object();
  private String task = "";
  private Plan plan = Plan.NONE;
  private boolean hasOnlyLooked;
  private boolean hasFailed;
  private boolean meansToEdit;
  private boolean edits;

  JsonDialogue(Request original) {
    this.original = original;
    this.moves = new Moves(original.tools());
    original.messages().forEach(this::rewrite);
  }

  Moves moves() {
    return moves;
  }

  Plan plan() {
    return plan;
  }

  /** Whether code is to be mended next. It does that blindly unless it first says what is wrong. */
  boolean needsThought() {
    return plan.changesNext(moves)
        && (hasFailed || (plan.isNext("edit_file") && plan.ahead().contains("bash")));
  }

  /** The ways of changing a file that it would use badly at this step. */
  Set<String> withheld() {
    if (original.sinceLastReply().contains(Message.User.aside(KEEP_LINES))) {
      return meansToEdit ? Set.of("write_file", Moves.APPEND) : Set.of("write_file");
    }
    if (plan.isNext(Moves.APPEND)) {
      return Set.of("write_file", "edit_file");
    }
    return edits ? Set.of() : Set.of("edit_file");
  }

  Request request(JsonNode schema) {
    // What changes least comes first.
    String system = FORMAT.formatted(moves.describe(), Plan.examples(moves)) + original.system();
    return new Request(system, sent, List.of(), schema);
  }

  private void rewrite(Message message) {
    if (message instanceof Message.User user && user.isAside()) {
      sent.add(user);
    } else if (message instanceof Message.User user) {
      begin(user);
    } else if (message instanceof Message.Assistant reply) {
      notePreface(Steps.lastThought(reply));
      if (reply.calls().isEmpty()) {
        addReply(Map.entry(moves.answer(), TextNode.valueOf(reply.text())));
        plan = Plan.NONE;
      }
    } else if (message instanceof Message.Result done) {
      Map.Entry<String, JsonNode> move = moves.of(done.call());
      addReply(move);
      advance(move.getKey(), done.result());
      addResult(done.result());
    }
  }

  private void begin(Message.User user) {
    task = user.prompt();
    plan = Plan.NONE;
    hasOnlyLooked = true;
    hasFailed = false;
    edits = task.contains("edit_file") || moves.named("write_file").isEmpty();
    sent.add(new Message.User(task + Wording.of(task).afterTask(), user.attachments()));
  }

  private void notePreface(String thought) {
    if (thought.startsWith(Plan.LABEL)) {
      String written = thought.substring(Plan.LABEL.length());
      preface.put(moves.plan(), written);
      plan = Plan.of(written);
      meansToEdit = written.contains("edit_file");
    } else if (needsThought()) {
      preface.put(moves.fault(), Texts.cutEnd(thought, RESTATED_CHARACTERS));
    }
  }

  private void advance(String move, ToolResult result) {
    plan = plan.after(move, moves);
    if (!result.ok()) {
      hasFailed = true;
      plan = move.equals("bash") && plan.hasChange(moves) ? plan : Plan.NONE;
    }
    hasOnlyLooked &= moves.named(move).filter(ToolSpec::readOnly).isPresent();
    // It rewrites a short file well, and edits it badly.
    edits |= move.equals("read_file") && result.text().length() > SHORT_FILE;
  }

  private void addReply(Map.Entry<String, JsonNode> move) {
    String reply = Moves.written(preface.set(move.getKey(), move.getValue()));
    sent.add(new Message.Assistant(reply, "", List.of(), null));
    preface = Json.object();
  }

  private void addResult(ToolResult result) {
    Wording words = Wording.of(task);
    // Told how to mend after any failure, it would change a file that it was only asked about.
    boolean hasCrashed = result.text().contains("Traceback (most recent call last)");
    String replan = words.afterFailure() + (hasCrashed ? words.howToMend() : "");
    String text =
        "%s:\n%s\n\n%s%s\n%s%s"
            .formatted(
                result.ok() ? "Result" : "Failure",
                result.text().stripTrailing(),
                words.task(),
                Texts.cutMiddle(task, RESTATED_CHARACTERS),
                needsThought() ? MENDING : "",
                plan.next().map(next -> hint(next, words)).orElse(replan));
    sent.add(new Message.User("", Parts.of(text, result.images())));
  }

  private String hint(String next, Wording words) {
    if (next.equals("edit_file") && !edits) {
      return words.rewrite();
    }
    // It would say that it has made the change for which it has only read the file.
    boolean mayBeEarly = next.equals(moves.answer()) && hasOnlyLooked;
    return (mayBeEarly ? words.afterLooking() : words.next()).formatted(next);
  }
}
