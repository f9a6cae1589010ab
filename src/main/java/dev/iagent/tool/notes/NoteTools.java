package dev.iagent.tool.notes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** The tools with which an agent keeps notes and reads them. */
public record NoteTools(NoteStore store) {
  private static final int MAX_NOTES = 50;
  private static final int MAX_CHARACTERS = 12_000;
  private static final int MAX_CATEGORIES = 20;

  private static final ToolSpec RECORD =
      ToolSpec.named("record_note", "Save a fact to remember in later conversations.")
          .required("content", "The fact, in one sentence.")
          .optional("category", "A short label, such as user or project.")
          .risk(ToolSpec.Risk.STORES)
          .build();
  private static final ToolSpec FORGET =
      ToolSpec.named("forget_note", "Delete a note that is wrong or out of date.")
          .required("id", ToolSpec.Type.INTEGER, "Its id, from recall_notes.")
          .risk(ToolSpec.Risk.STORES)
          .build();
  private static final ToolSpec RECALL =
      ToolSpec.named("recall_notes", "Read saved notes. With no arguments, the latest.")
          .optional("category", "Only notes with this label.")
          .optional("query", "Words to search for.")
          .readOnly()
          .build();

  public List<Tool> all() {
    return List.of(
        Tool.of(RECORD, this::record),
        Tool.of(RECALL, this::recall),
        Tool.of(FORGET, this::forget));
  }

  private ToolResult forget(JsonNode arguments, CallContext context) {
    long id = arguments.path("id").asLong();
    Optional<NoteStore.Note> gone = store.watching(context.cancellation()).forget(id);
    if (gone.isEmpty()) {
      throw new IagentException("There is no note {0}.", "recall_notes gives the ids.", id);
    }
    return ToolResult.ok(Text.of("forgotten"), "Forgot: " + line(gone.get()));
  }

  private ToolResult record(JsonNode arguments, CallContext context) {
    NoteStore notes = store.watching(context.cancellation());
    NoteStore.Recorded recorded =
        notes.record(arguments.path("content").asText(), arguments.path("category").asText());
    String note = line(recorded.note());
    return recorded.isNew()
        ? ToolResult.ok(Text.of("saved"), "Saved: " + note)
        : ToolResult.ok(Text.of("already known"), "Already known: " + note);
  }

  private ToolResult recall(JsonNode arguments, CallContext context) {
    NoteStore notes = store.watching(context.cancellation());
    List<NoteStore.Note> found =
        notes.find(
            arguments.path("category").asText(), arguments.path("query").asText(), MAX_NOTES + 1);
    return found.isEmpty() ? nothingAmong(notes.categories(MAX_CATEGORIES)) : listing(found);
  }

  private static ToolResult listing(List<NoteStore.Note> found) {
    var text = new StringBuilder();
    int shown = 0;
    while (shown < Math.min(found.size(), MAX_NOTES) && text.length() < MAX_CHARACTERS) {
      NoteStore.Note note = found.get(shown++);
      var day = LocalDate.ofInstant(note.saved(), ZoneId.systemDefault());
      text.append("- %s (id %s, %s)\n".formatted(line(note), note.id(), day));
    }
    if (shown < found.size()) {
      text.append("There are more notes. Narrow the query or category to see them.");
    }
    return ToolResult.ok(Text.of("{#0} note(s)", shown), text.toString().strip());
  }

  private static ToolResult nothingAmong(List<String> categories) {
    return ToolResult.ok(
        Text.of("no notes"),
        categories.isEmpty()
            ? "No notes have been saved yet."
            : "No note matches. The categories are: "
                + String.join(", ", categories)
                + ". Call recall_notes with no arguments to see the latest notes.");
  }

  private static String line(NoteStore.Note note) {
    return "[" + note.category() + "] " + Texts.cutMiddle(note.content(), 4_000);
  }
}
