package dev.iagent.workspace.process;

import dev.iagent.util.IagentException;
import dev.iagent.util.StateFiles;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The whole of a command's output, for when the result had to be cut. It is in the workspace's
 * state folder, where read_file and grep can reach it.
 */
final class OutputFile implements AutoCloseable {
  private static final int MAX_CHARACTERS = 64_000_000;
  private static final int MAX_FILES = 5;

  private final Workspace workspace;
  private final String name;
  private @Nullable Writer writer;
  private long written;
  private boolean failed;

  OutputFile(Workspace workspace, String command) {
    this.workspace = workspace;
    // Named after the command, so that a replayed run has the same result as the recorded one.
    this.name = "output/" + Integer.toHexString(command.hashCode()) + ".txt";
  }

  /** If the file cannot be written, the command still goes on. */
  void append(CharSequence text) {
    if (failed || written >= MAX_CHARACTERS) {
      return;
    }
    try {
      if (writer == null) {
        writer = open();
      }
      writer.append(text).flush();
      written += text.length();
    } catch (IOException | IagentException e) {
      failed = true;
    }
  }

  /** Where the output is, in a few words. */
  String whereabouts() {
    if (failed) {
      return "it could not be saved";
    }
    return (written < MAX_CHARACTERS ? "all is in " : "the first 64 million are in ")
        + Workspace.STATE_FOLDER
        + "/"
        + name;
  }

  @Override
  public void close() {
    try {
      if (writer != null) {
        writer.close();
      }
    } catch (IOException e) {
      failed = true;
    }
  }

  private Writer open() throws IOException {
    Path file = StateFiles.resolve(workspace.stateFolder(), name);
    StateFiles.create(workspace.stateFolder());
    Path folder = Files.createDirectories(Objects.requireNonNull(file.getParent()));
    List<Path> older =
        new ArrayList<>(FileTree.list(folder, path -> path.toString().endsWith(".txt"), 1_000));
    older.sort(Comparator.comparingLong(path -> -path.toFile().lastModified()));
    older.stream().skip(MAX_FILES - 1).forEach(FileTree::discard);
    // An older one may be a hard link to another file.
    Files.deleteIfExists(file);
    return Files.newBufferedWriter(file);
  }
}
