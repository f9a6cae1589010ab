package dev.iagent.agent;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file that was created (no {@code before}), deleted (no {@code after}) or edited.
 *
 * @param path from the workspace, with forward slashes
 */
public record FileChange(String path, @Nullable Content before, @Nullable Content after) {

  private static final Map<String, String> IMAGE_TYPES =
      Map.of(
          "png",
          "image/png",
          "jpg",
          "image/jpeg",
          "jpeg",
          "image/jpeg",
          "gif",
          "image/gif",
          "webp",
          "image/webp");

  public String extension() {
    return path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }

  /** The media type, if its name is that of a picture which a notebook can show. */
  public Optional<String> imageType() {
    return Optional.ofNullable(IMAGE_TYPES.get(extension()));
  }

  /** A file as it was at one moment. */
  public interface Content {
    long size();

    /** Reads the bytes; empty if they were not kept, as for a very large file. */
    Optional<byte[]> bytes();
  }
}
