package dev.iagent.tool.notes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.Unwatched;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NoteStoreTest {
  @TempDir Path folder;
  private final Secrets secrets = new Secrets();

  private NoteStore store() {
    return new NoteStore(folder.resolve("a ?#%20 b"), secrets);
  }

  @Test
  void readingCreatesNothing() {
    assertThat(store().find(null, "x", 5)).isEmpty();
    assertThat(store().count(null, null)).isZero();
    assertThat(store().delete(1)).isFalse();
    assertThat(store().exportJson()).isEqualToIgnoringWhitespace("[]");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void theSameNoteIsKeptOncePerCategory() {
    NoteStore.Note first = store().record("don't push C:\\new", "").note();
    assertThat(store().record(" don't push C:\\new\n", "General"))
        .isEqualTo(new NoteStore.Recorded(first, false));
    assertThat(store().record("don't push C:\\new", "git").isNew()).isTrue();
    assertThat(store().find(null, null, 5))
        .map(NoteStore.Note::category)
        .containsExactly("git", "general");
    assertThat(store().find("GENERAL", null, 5)).containsExactly(first);
    assertThat(store().count(null, null)).isEqualTo(2);
    assertThat(store().count("nothing", null)).isZero();
  }

  @Test
  void aDeletedNoteIsGoneAndItsIdIsNotUsedAgain() {
    long id = store().record("tea", "drinks").note().id();
    assertThat(store().delete(id)).isTrue();
    assertThat(store().delete(id)).isFalse();
    assertThat(store().record("rice", "food").note().id()).isGreaterThan(id);
    assertThat(store().find(null, "tea", 5)).isEmpty();
    assertThat(store().categories(5)).containsExactly("food");
  }

  @Test
  void keysNeverReachTheFile() throws IOException {
    secrets.add("sk12345678");
    store().record("the key is sk12345678", "sk12345678");
    store().importJson("[{\"content\": \"also sk12345678\"}]");
    assertThat(Files.readString(folder.resolve("a ?#%20 b/notes.db"), StandardCharsets.ISO_8859_1))
        .contains("also " + Secrets.MASK)
        .doesNotContain("sk12345678");
  }

  @Test
  void miniAgentsNotesAreImportedAndExportedUnchanged() throws IOException {
    String json = Files.readString(Path.of("src/test/resources/formats/mini-agent-memory.json"));
    assertThat(store().importJson("\uFEFF" + json)).isEqualTo(new NoteStore.Imported(2, 0));
    assertThat(store().importJson(json)).isEqualTo(new NoteStore.Imported(0, 2));
    assertThat(Json.parse(store().exportJson())).isEqualTo(Json.parse(json));
    assertThat(store().find(null, "python", 1).get(0).saved())
        .isEqualTo(LocalDateTime.of(2025, 11, 4, 18, 0).atZone(ZoneId.systemDefault()).toInstant());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "\"text\"",
        "{\"content\": \" \"}",
        "{\"content\": [1]}",
        "{\"content\": \"b\", \"timestamp\": \"soon\"}",
        "{\"content\": }"
      })
  void oneBadEntryImportsNothing(String entry) {
    assertThatThrownBy(() -> store().importJson("[{\"content\": \"a\"},\n" + entry + "]"))
        .hasMessageFindingMatch("(entry|line) 2");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void recallingIsBoundedAndSaysWhereElseToLook() throws IOException {
    assertThat(call(1, "{}").text()).contains("No notes");
    assertThat(call(0, "{\"content\": \"Ann\", \"category\": \"user\"}").summary().english())
        .isEqualTo("saved");
    assertThat(call(0, "{\"content\": \"Ann\", \"category\": \"user\"}").summary().english())
        .isEqualTo("already known");
    assertThat(call(1, "{\"category\": \"\"}").text()).startsWith("- [user] Ann (id 1, ");
    assertThat(call(1, "{\"category\": \"name\"}").text()).contains("categories are: user.");
    ArrayNode many = Json.array();
    IntStream.range(0, 60).forEach(n -> many.addObject().put("content", n + "x".repeat(9_000)));
    store().importJson(many.toString());
    assertThat(call(1, "{}").text()).hasSizeLessThan(17_000).contains("more notes");
  }

  private ToolResult call(int tool, String arguments) throws IOException {
    var context = Unwatched.context(text -> {}, new Cancellation());
    return new NoteTools(store()).all().get(tool).call(Json.parse(arguments), context);
  }

  @Test
  void aRewindKeepsANoteThatWasAlsoImportedUnderAnotherLetterCase() {
    NoteStore store = store();
    long byAgent = store.journal().checkpoint();
    store.record("tea", "drinks");
    store.importJson("[{\"content\": \"tea\", \"category\": \"Drinks\"}]");

    store.journal().revert(change -> change == byAgent);

    assertThat(store.find(null, null, 5)).map(NoteStore.Note::content).containsExactly("tea");
  }
}
