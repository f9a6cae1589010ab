package dev.iagent.tool.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.FileChange;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Writes a whole file, as UTF-8. */
public final class WriteFileTool extends DeclaredTool {

  private final Workspace workspace;

  public WriteFileTool(Workspace workspace) {
    super(
        ToolSpec.named("write_file", "Create a file, or replace all of it. Makes missing folders.")
            .required("path", "Path in the workspace")
            .required("content", "The whole text")
            .risk(ToolSpec.Risk.WRITES_FILE));
    this.workspace = workspace;
  }

  @Override
  public Optional<FileChange> preview(JsonNode arguments, CallContext context) {
    Path file = workspace.resolve(arguments.path("path").asText());
    byte[] bytes = EditableText.encode(arguments.path("content").asText(), StandardCharsets.UTF_8);
    return Optional.of(change(workspace, file, bytes));
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String path = arguments.path("path").asText();
    String content = arguments.path("content").asText();
    if (path.isBlank() || path.endsWith("/")) {
      throw new IagentException("The path names no file.", "End it with a name, like notes.txt.");
    }
    Path file = workspace.resolve(path);
    String name = workspace.relative(file);
    boolean replaces = Files.exists(file);
    // A model that was shown a masked key must not save the mask over the key.
    if (replaces && content.contains(Secrets.MASK)) {
      throw new IagentException(
          "{0} stands for a key, which would be lost from {1}.",
          "Use edit_file on the text around it.", Secrets.MASK, name);
    }
    workspace.write(path, EditableText.encode(content, StandardCharsets.UTF_8));
    Text lines = Text.of("{#0} line(s)", content.lines().count());
    return ToolResult.ok(lines, (replaces ? "Replaced " : "Created ") + name + " (" + lines + ").");
  }

  /** A change that has not been made yet, to show when approval is asked for. */
  static FileChange change(Workspace workspace, Path file, byte[] bytes) {
    String name = workspace.relative(file);
    var after = new Held(bytes.length, Optional.of(bytes));
    if (!Files.isRegularFile(file)) {
      return new FileChange(name, null, after);
    }
    long size = file.toFile().length();
    Optional<byte[]> old =
        size > Edit.MAX_FILE_SIZE
            ? Optional.empty()
            : Optional.of(Io.get(Text.of("read {0}", name), () -> Files.readAllBytes(file)));
    return new FileChange(name, new Held(size, old), after);
  }

  private record Held(long size, Optional<byte[]> bytes) implements FileChange.Content {}
}
