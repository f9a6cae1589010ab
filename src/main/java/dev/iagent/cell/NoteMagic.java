package dev.iagent.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.cell.render.Table;
import dev.iagent.cell.render.Views;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.session.Workbenches;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.notes.NoteStore;
import dev.iagent.tool.notes.NotesJson;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code %note}. */
record NoteMagic(Workbenches workbenches, Settings settings) implements Magic {
  private static final int MAX_LISTED = 200;
  private static final long IMPORT_BYTES = 50_000_000;
  private static final DateTimeFormatter SAVED =
      DateTimeFormatter.ofPattern("d MMM yyyy, HH:mm", Locale.ENGLISH);
  private static final Flag CATEGORY =
      new Flag("category", "C", "The category to record in (default `general`), or to list.");
  private static final Flag SEARCH = new Flag("search", "WORDS", "Lists the notes that match.");
  private static final Flag DELETE = new Flag("delete", "ID", "Deletes a note.");
  private static final Flag EXPORT =
      new Flag("export", "[FILE]", "Shows or writes the notes as JSON, in Mini-Agent's form.");
  private static final Flag IMPORT = new Flag("import", "FILE", "Adds the notes of such a file.");

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%note [FLAGS] [TEXT]",
        "Records a note, or with no text lists them. Notes stay with the workspace, and the agent"
            + " reads them with `recall_notes`.",
        Takes.TEXT,
        List.of(CATEGORY, SEARCH, DELETE, EXPORT, IMPORT),
        "%note --category preference I prefer type hints",
        "%note --search hints");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    NoteStore notes = workbenches.current().notes().watching(cell.context().cancellation());
    if (call.has(DELETE)) {
      delete(alone(DELETE, call).orElseThrow(), notes, cell);
    } else if (call.has(EXPORT)) {
      export(alone(EXPORT, call), notes, cell);
    } else if (call.has(IMPORT)) {
      importFrom(alone(IMPORT, call).orElseThrow(), notes, cell);
    } else if (call.has(SEARCH) || call.text().isEmpty()) {
      list(call, notes, cell);
    } else {
      record(call, notes, cell);
    }
  }

  private Optional<String> alone(Flag flag, Invocation call) {
    call.allowOnly(flag.typed(), flag);
    if (!call.text().isEmpty()) {
      throw misuse("{0} takes one word (a name with spaces needs quotes).", flag.typed());
    }
    return call.value(flag);
  }

  private void record(Invocation call, NoteStore notes, RunningCell cell) {
    var recorded =
        notes.record(call.text(), call.value(CATEGORY).orElse(NoteStore.DEFAULT_CATEGORY));
    NoteStore.Note note = recorded.note();
    cell.say(
        recorded.isNew()
            ? "Saved as note {0}, in `{1}`: {2}"
            : "Already known as note {0}, in `{1}`: {2}",
        note.id(),
        note.category(),
        Texts.cutEnd(note.content(), 200));
  }

  private void list(Invocation call, NoteStore notes, RunningCell cell) {
    String category = call.value(CATEGORY).orElse(null);
    String query =
        call.value(SEARCH).map(first -> (first + " " + call.text()).strip()).orElse(null);
    List<NoteStore.Note> found = notes.find(category, query, MAX_LISTED);
    if (found.isEmpty()) {
      cell.say(
          call.flags().isEmpty() ? "No notes yet. `%note TEXT` records one." : "No notes match.");
      return;
    }
    cell.show(table(found));
    if (found.size() == MAX_LISTED) {
      cell.say("At most {0} notes are listed; `%note --export` gives all.", MAX_LISTED);
    }
  }

  private Table table(List<NoteStore.Note> notes) {
    var table =
        Table.of(
            Table.Column.quiet(Text.verbatim("#")),
            Table.Column.text(Text.of("Note")),
            Table.Column.badge(Text.of("Category")),
            Table.Column.quiet(Text.of("Saved")));
    for (NoteStore.Note note : notes) {
      String saved = SAVED.format(note.saved().atZone(ZoneId.systemDefault()));
      table.row(Long.toString(note.id()), note.content(), note.category(), saved);
    }
    return table;
  }

  private void delete(String id, NoteStore notes, RunningCell cell) {
    if (!id.matches("\\d{1,18}") || !notes.delete(Long.parseLong(id))) {
      throw new IagentException("There is no note {0}.", "%note lists them, with their ids.", id);
    }
    cell.say("Deleted note {0}.", id);
  }

  private void export(Optional<String> file, NoteStore notes, RunningCell cell) {
    String json = notes.exportJson();
    if (file.isEmpty()) {
      cell.show(Views.code(json, "json", cell.trace().viewer()));
      return;
    }
    Path path = settings.file(file.get());
    try {
      AtomicFiles.checkWritable(path);
      if (Files.exists(path) && !isExport(path, file.get())) {
        throw new IagentException(
            "{0} exists, and is not an export of notes.",
            "Choose another name, such as notes.json.", file.get());
      }
      AtomicFiles.write(path, json.getBytes(UTF_8));
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("write {0}", file.get()), e);
    }
    cell.say("Wrote {#0} note(s) to `{1}`.", notes.count(null, null), file.get());
  }

  private static boolean isExport(Path path, String name) {
    return NotesJson.isExport(TextFiles.readLoosely(path, name, IMPORT_BYTES));
  }

  private void importFrom(String file, NoteStore notes, RunningCell cell) {
    var imported = notes.importJson(TextFiles.read(settings.file(file), file, IMPORT_BYTES));
    cell.say(
        "Imported {#0} note(s) from `{1}`; {2} already known.",
        imported.added(), file, imported.alreadyKnown());
  }
}
