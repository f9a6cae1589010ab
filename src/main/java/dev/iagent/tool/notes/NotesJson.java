package dev.iagent.tool.notes;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;

/** Notes in the form of Mini-Agent's {@code .agent_memory.json}. */
public final class NotesJson {
  private static final String FORM = "Give an array of {timestamp, category, content} objects.";

  private NotesJson() {}

  static String write(List<NoteDraft> notes) {
    ArrayNode array = Json.array();
    for (NoteDraft note : notes) {
      array
          .addObject()
          .put("timestamp", note.timestamp())
          .put("category", note.category())
          .put("content", note.content());
    }
    return array.toPrettyString() + "\n";
  }

  /** Whether text is blank, or holds notes as they are written here and nothing else. */
  public static boolean isExport(String text) {
    JsonNode json = Json.parseOrMissing(text);
    return text.isBlank() || (json.isArray() && json.valueStream().allMatch(NotesJson::isNote));
  }

  private static boolean isNote(JsonNode entry) {
    List<String> fields = List.of("timestamp", "category", "content");
    return entry.size() == fields.size() && fields.stream().allMatch(entry::has);
  }

  static List<NoteDraft> read(String json) {
    JsonNode entries = parse(json);
    if (!entries.isArray()) {
      throw new IagentException("Nothing was imported, as this is not a JSON array.", FORM);
    }
    List<NoteDraft> notes = new ArrayList<>();
    for (JsonNode entry : entries) {
      try {
        notes.add(draft(entry));
      } catch (IagentException e) {
        throw new IagentException(
            Text.of(
                "Nothing was imported, because of entry {0}: {1}", notes.size() + 1, e.problem()),
            e.remedy());
      }
    }
    return notes;
  }

  private static JsonNode parse(String json) {
    try {
      return Json.parse(Texts.withoutBom(json));
    } catch (JsonProcessingException e) {
      int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
      throw new IagentException(
          line == 0
              ? "Nothing was imported, as this is not valid JSON."
              : "Nothing was imported, as line {0} is not valid JSON.",
          FORM,
          line);
    }
  }

  private static NoteDraft draft(JsonNode entry) {
    if (!entry.has("content")) {
      throw new IagentException("It has no content.", FORM);
    }
    var draft =
        NoteDraft.of(text(entry, "timestamp"), text(entry, "category"), text(entry, "content"));
    try {
      draft.saved();
    } catch (DateTimeException e) {
      throw new IagentException("Its timestamp is not a time.", "Write it as 2026-01-31T09:30:00.");
    }
    return draft;
  }

  private static String text(JsonNode entry, String field) {
    if (entry.path(field).isContainerNode()) {
      throw new IagentException("Its {0} is not text.", FORM, field);
    }
    return entry.hasNonNull(field) ? entry.path(field).asText() : "";
  }
}
