package dev.iagent.conversation;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.LineFile;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * Appends each change of the conversation to a private JSON Lines file, as it happens. A log that
 * cannot be written does not stop a run; see {@link #flush}. {@link SavedConversation} reads it.
 */
public final class ConversationLog {
  static final LineFormat FORMAT =
      new LineFormat("iagent-conversation", 2, Text.of("conversation"));
  private static final DateTimeFormatter TIME_IN_NAME =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss");

  private final Path folder;
  private final String notebook;
  private final LineFile file;

  /**
   * The file is made with the first turn.
   *
   * @param notebook the notebook's name, if the client gave it
   */
  public ConversationLog(Path path, Path workingFolder, String notebook, Secrets secrets) {
    this.folder = workingFolder;
    this.notebook = notebook;
    JsonNode header = FORMAT.header().put("folder", folder.toString()).put("notebook", notebook);
    this.file = new LineFile(path, FORMAT, header, secrets, AtomicFiles::writeInPrivateFolder);
  }

  /** A file name that sorts by time, and that no other kernel will choose. */
  public static String newName() {
    String now = TIME_IN_NAME.format(ZonedDateTime.now(ZoneId.systemDefault()));
    return now + "-" + UUID.randomUUID().toString().substring(0, 6) + ".jsonl";
  }

  Path folder() {
    return folder;
  }

  String notebook() {
    return notebook;
  }

  public Path path() {
    return file.path();
  }

  /** Writes whatever the file lacks. Returns a warning if that fails. */
  public Optional<Text> flush() {
    return file.flush(Text.of("the log {0}", path())).map(IagentException::text);
  }

  /** Notes that a cell has emptied or replaced the conversation, which is now {@code turns}. */
  public void startAnew(CellRun by, List<Turn> turns) {
    List<ObjectNode> entries = new ArrayList<>();
    entries.add(Json.object().put("type", "reset").put("cell", by.cellId()));
    entries.addAll(entriesOf(turns));
    file.add(entries);
  }

  void turn(Turn turn, boolean fresh) {
    file.add(List.of(start(turn).put("fresh", fresh)));
  }

  void message(Turn turn, Message message) {
    file.add(List.of(messageEntry(turn, message)));
  }

  void summary(Turn turn, Summaries.Summary summary) {
    file.add(List.of(summaryEntry(turn, summary)));
  }

  void place(Turn turn) {
    file.add(List.of(entry(turn.isSetAside() ? "set_aside" : "restore", turn)));
  }

  void drop(List<Turn> turns) {
    file.add(turns.stream().map(turn -> entry("drop", turn)).toList());
    release(turns);
  }

  /** Stops holding in memory what was said in turns that are in no conversation. */
  void release(List<Turn> turns) {
    Set<Integer> numbers = turns.stream().map(Turn::number).collect(toSet());
    Set<String> said = Set.of("message", "summary");
    file.forget(
        entry ->
            numbers.contains(entry.path("turn").asInt())
                && said.contains(entry.path("type").asText()));
  }

  static List<ObjectNode> entriesOf(List<Turn> turns) {
    List<ObjectNode> entries = new ArrayList<>();
    for (Turn turn : turns) {
      entries.add(start(turn));
      turn.messages().forEach(message -> entries.add(messageEntry(turn, message)));
      turn.summaries().forEach(summary -> entries.add(summaryEntry(turn, summary)));
    }
    return entries;
  }

  private static ObjectNode start(Turn turn) {
    return entry("turn", turn)
        .put("at", Instant.now().toString())
        .put("agent", turn.agent())
        .put("cell", turn.run().cellId());
  }

  private static ObjectNode messageEntry(Turn turn, Message message) {
    return entry("message", turn).setAll(MessageJson.write(message));
  }

  private static ObjectNode summaryEntry(Turn turn, Summaries.Summary summary) {
    return entry("summary", turn)
        .put("after", turn.placeOf(summary.last()))
        .put("length", summary.length())
        .put("covers", summary.covers())
        .put("text", summary.text());
  }

  private static ObjectNode entry(String type, Turn turn) {
    return Json.object().put("type", type).put("turn", turn.number());
  }
}
