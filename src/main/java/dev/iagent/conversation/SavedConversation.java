package dev.iagent.conversation;

import static dev.iagent.conversation.ConversationLog.FORMAT;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Span;
import dev.iagent.agent.SpanTreeBuilder;
import dev.iagent.agent.Usage;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.LineFile;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A conversation in a file: one that the user saved, or the log of an earlier kernel. */
public final class SavedConversation {

  private final Map<Integer, Turn> turns = new LinkedHashMap<>();
  private final Set<Integer> fresh = new HashSet<>();
  private final Set<Integer> dropped = new HashSet<>();
  private final Set<String> cells = new HashSet<>();
  private final Optional<Text> warning;
  private boolean wasReset;

  SavedConversation(String name, String text) {
    warning = FORMAT.read(name, text, this::apply);
    turns.values().forEach(turn -> turn.missingResults().forEach(turn::add));
  }

  public static SavedConversation load(Path file, String name) {
    // Not strictly decoded, since a line can be torn in the middle of a character.
    return new SavedConversation(name, TextFiles.readLoosely(file, name, LineFormat.MAX_BYTES));
  }

  public static boolean isOne(Path file) {
    return FORMAT.headerOf(file).isPresent();
  }

  public static void save(List<Turn> turns, Path path, String name, Secrets secrets) {
    Io.run(Text.of("write {0}", name), () -> AtomicFiles.checkWritable(path));
    boolean isLog = FORMAT.headerOf(path).filter(header -> header.has("folder")).isPresent();
    if (isLog || !FORMAT.mayReplace(path)) {
      throw new IagentException(
          "{0} exists, and is not a saved conversation.",
          "Choose another name, such as chat.jsonl.", name);
    }
    var file = new LineFile(path, FORMAT, secrets);
    file.add(ConversationLog.entriesOf(turns));
    Optional<IagentException> failure = file.flush(Text.verbatim(name));
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  /** The turns that were in the conversation when the file ended. */
  public List<Turn> turns() {
    return answered().stream()
        .filter(turn -> !turn.isSetAside() && !dropped.contains(turn.number()))
        .toList();
  }

  /** All its tasks as a tree of spans, also those that have left the conversation. */
  public Span asSpans() {
    var tree = new SpanTreeBuilder();
    for (Turn turn : turns.values()) {
      tree.begin(Event.Purpose.TASK, turn.agent(), new Event.Source("", "", null), "");
      for (Message message : turn.messages()) {
        if (message instanceof Message.Assistant said) {
          tree.ask(
              List.of(
                  new Event.Replied(
                      new Reply(said, Usage.NONE, false, "", Reply.Origin.REPLAYED))));
        } else {
          tree.tell(message);
        }
      }
      tree.end();
    }
    return tree.root();
  }

  /** Names the lines that were torn, if any were. */
  public Optional<Text> warning() {
    return warning;
  }

  /** The turns that have been in the conversation at any time. */
  List<Turn> answered() {
    return turns.values().stream()
        .filter(turn -> !fresh.contains(turn.number()) && turn.hasReply())
        .filter(turn -> turn.messages().get(0) instanceof Message.User)
        .toList();
  }

  /** Whether its kernel had a conversation, or ran %reset. */
  boolean wasBegun() {
    return wasReset || !answered().isEmpty();
  }

  /** The ids of all the cells that it mentions. */
  Set<String> cells() {
    return cells;
  }

  private void apply(JsonNode entry) {
    int number = entry.path("turn").asInt();
    String cell = entry.path("cell").textValue();
    if (cell != null) {
      cells.add(cell);
    }
    switch (entry.path("type").asText()) {
      case "reset" -> wasReset = true;
      case "turn" -> {
        var run = new CellRun(cell, -1);
        turns.put(number, new Turn(number, entry.path("agent").asText(), run, List.of()));
        if (entry.path("fresh").asBoolean()) {
          fresh.add(number);
        }
      }
      case "message" -> addMessage(entry, turn(number));
      case "summary" -> addSummary(entry, turn(number));
      case "set_aside" -> turn(number).setAside(true);
      case "restore" -> turn(number).setAside(false);
      case "drop" -> dropped.add(number);
      default -> throw new IagentException("Its type is not one that a conversation has.", "");
    }
  }

  private Turn turn(int number) {
    Turn turn = turns.get(number);
    if (turn == null) {
      throw new IagentException("It belongs to no turn.", "");
    }
    return turn;
  }

  private static void addMessage(JsonNode entry, Turn turn) {
    Message message = MessageJson.read(entry, turn);
    if (message instanceof Message.Assistant) {
      // The line of a result may have been torn.
      turn.missingResults().forEach(turn::add);
    }
    turn.add(message);
  }

  private static void addSummary(JsonNode entry, Turn turn) {
    List<Message> messages = turn.messages();
    int after = entry.path("after").asInt();
    int length = entry.path("length").asInt();
    int covers = entry.path("covers").asInt();
    if (after < 1 || after > messages.size() || covers < 1 || covers > length) {
      throw new IagentException("It is the summary of no messages.", "");
    }
    turn.addSummary(
        new Summaries.Summary(
            covers, entry.path("text").asText(), length, messages.get(after - 1)));
  }
}
