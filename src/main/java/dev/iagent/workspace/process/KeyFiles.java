package dev.iagent.workspace.process;

import dev.iagent.util.Secrets;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.Stat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds keys in settings files. It is asked at each call of a model's, so it reads a file again
 * only when that has changed.
 */
final class KeyFiles {
  private static final int MAX_BYTES = 1_000_000;

  private record Content(String text, Instant readAt) {}

  private final Secrets secrets;
  private final Map<Path, Content> known = new HashMap<>();

  KeyFiles(Secrets secrets) {
    this.secrets = secrets;
  }

  /** The real places of those that hold keys, each with its text as a model may see it. */
  synchronized Map<Path, String> masked(List<Path> files) {
    Map<Path, String> texts = new HashMap<>();
    for (Path file : files.stream().map(Workspace::real).toList()) {
      Content content = known.get(file);
      if (content == null || !Stat.isUnchangedSince(content.readAt(), file)) {
        content = read(file);
        known.put(file, content);
      }
      if (secrets.foundIn(content.text())) {
        texts.put(file, secrets.mask(content.text()));
      }
    }
    return texts;
  }

  private static Content read(Path file) {
    Instant now = Instant.now();
    boolean counts =
        Files.isRegularFile(file) && Files.isReadable(file) && file.toFile().length() <= MAX_BYTES;
    return new Content(
        counts ? TextFiles.decode(TextFiles.bytes(file, file.toString(), MAX_BYTES)) : "", now);
  }
}
