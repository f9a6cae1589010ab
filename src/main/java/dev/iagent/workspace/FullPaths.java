package dev.iagent.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.util.Cancellation;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the full paths into one folder, so that they lead into another. */
public record FullPaths(Path from, Path to) {
  private static final int MAX_FILE_SIZE = 10 << 20;

  /** A neighbour such as {@code shop.csv} or {@code shop-2} is not in the folder {@code shop}. */
  public String moveIn(String text) {
    if (!text.contains(from.toString())) {
      return text;
    }
    // A copy may lie inside its original, and a path that leads into it already must stay.
    String either =
        (to.startsWith(from) ? Pattern.quote(to.toString()) + "|" : "")
            + Pattern.quote(from.toString());
    return text.replaceAll(
        "(?<![\\w.-])(" + either + ")(?![\\w-]|\\.\\w)", Matcher.quoteReplacement(to.toString()));
  }

  /** What is not UTF-8 text stays as it is, since a path of another length could break it. */
  public byte[] moveIn(byte[] file) {
    String text = new String(file, UTF_8);
    String moved = moveIn(text);
    return moved.equals(text) || text.contains("\0") || !Arrays.equals(text.getBytes(UTF_8), file)
        ? file
        : moved.getBytes(UTF_8);
  }

  /** Rewrites the paths in each text file under {@code to}. */
  public void moveInFiles(Cancellation cancellation) {
    FileTree.Visitor each =
        (path, attributes) -> {
          cancellation.throwIfCancelled();
          if (attributes.isRegularFile() && attributes.size() <= MAX_FILE_SIZE) {
            rewrite(path, attributes);
          }
          return true;
        };
    Io.run(Text.of("copy {0}", from), () -> FileTree.walk(to, each));
  }

  private void rewrite(Path file, BasicFileAttributes attributes) throws IOException {
    byte[] old = Files.readAllBytes(file);
    byte[] moved = moveIn(old);
    if (!Arrays.equals(old, moved)) {
      file.toFile().setWritable(true);
      Files.setLastModifiedTime(Files.write(file, moved), attributes.lastModifiedTime());
    }
  }
}
