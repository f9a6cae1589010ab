package dev.iagent.tool.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.workspace.TextFile;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Optional;

/** Replaces a piece of a text file and keeps every other byte, or refuses and says why. */
public final class EditFileTool extends DeclaredTool {

  private final Workspace workspace;

  public EditFileTool(Workspace workspace) {
    super(
        ToolSpec.named("edit_file", "Replace exact text in a file. Read the file first.")
            .required("path", "Path in the workspace")
            .required("old_str", "Text that occurs exactly once")
            .required("new_str", "Text to put in its place")
            .optional("replace_all", ToolSpec.Type.BOOLEAN, "Replace every occurrence")
            .risk(ToolSpec.Risk.WRITES_FILE));
    this.workspace = workspace;
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    Planned planned = plan(arguments, context);
    workspace.write(arguments.path("path").asText(), planned.bytes());
    Text changes = Text.of("{#0} change(s)", planned.changes());
    String assumed = planned.file().assumption().map(note -> "\n[" + note + "]").orElse("");
    String done = arguments.path("old_str").asText().isEmpty() ? "Added to the end of " : "Edited ";
    return ToolResult.ok(changes, done + planned.file().name() + " (" + changes + ")." + assumed);
  }

  @Override
  public Optional<FileChange> preview(JsonNode arguments, CallContext context) {
    Planned planned = plan(arguments, context);
    return Optional.of(WriteFileTool.change(workspace, planned.file().path(), planned.bytes()));
  }

  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Planned(TextFile file, byte[] bytes, int changes) {}

  private Planned plan(JsonNode arguments, CallContext context) {
    String path = arguments.path("path").asText();
    var edit = new Edit(arguments.path("old_str").asText(), arguments.path("new_str").asText());
    TextFile file = TextFile.find(workspace, path);
    var document = EditableText.of(read(file));
    if (edit.oldText().isEmpty()) {
      return new Planned(file, EditableText.encode(edit.appendTo(document), file.charset()), 1);
    }
    int[] places = edit.placesIn(document, context.cancellation());
    if (places.length == 0) {
      throw Mismatch.missing(file.name(), document, edit.oldText());
    }
    if (!arguments.path("replace_all").asBoolean() && !edit.isUniqueAt(places[0], document)) {
      throw Mismatch.ambiguous(file.name(), document, places);
    }
    byte[] bytes = EditableText.encode(edit.applyAt(places, document), file.charset());
    return new Planned(file, bytes, places.length);
  }

  // Strict, because bytes that do not decode could not be written back as they were.
  private static String read(TextFile file) {
    if (file.document() != null) {
      throw new IagentException(
          "{0} is a document, which is binary and not text.",
          "Change it with a library that knows its format.", file.name());
    }
    if (file.isBinary()) {
      throw file.binary();
    }
    if (file.size() > Edit.MAX_FILE_SIZE) {
      throw new IagentException(
          "{0} is over 10 MB, too large to edit.", "Use a command such as sed.", file.name());
    }
    try {
      byte[] bytes = Files.readAllBytes(file.path());
      String text = file.charset().newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      // Some encodings have two spellings of one character.
      if (!Arrays.equals(text.getBytes(file.charset()), bytes)) {
        throw new CharacterCodingException();
      }
      return text;
    } catch (CharacterCodingException e) {
      throw new IagentException(
          "{0} is not valid {1}, so an edit could damage it.",
          "Convert it to UTF-8 first, for example with iconv.", file.name(), file.charset());
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("read {0}", file.name()), e);
    }
  }
}
