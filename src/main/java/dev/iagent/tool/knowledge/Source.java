package dev.iagent.tool.knowledge;

import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;
import java.util.Locale;

/**
 * A file or a folder of documents.
 *
 * @param name its path as the user named it
 */
public record Source(Path path, String name) {
  /** The same place with its links followed, so that no file is indexed twice. */
  Source real() {
    return Io.get(
        Text.of("follow the path {0}", name), () -> new Source(Workspace.followLinks(path), name));
  }

  Source child(Path entry) {
    String folder = name.equals(".") ? "" : name.endsWith("/") ? name : name + "/";
    return new Source(entry, folder + FileNames.name(entry));
  }

  /** In lower case, and empty if there is none. */
  String extension() {
    String file = FileNames.name(path);
    return file.contains(".")
        ? file.substring(file.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)
        : "";
  }
}
