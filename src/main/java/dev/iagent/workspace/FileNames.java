package dev.iagent.workspace;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * File names as text. Under LANG=C the JVM can spell only ASCII names, and no option changes that,
 * but its file URIs carry a name's bytes under any locale.
 */
public final class FileNames {
  private static final char UNSPELLABLE = '\uFFFD';

  private FileNames() {}

  /** Like {@link Path#resolve(String)}. */
  public static Path resolve(Path folder, String path) {
    try {
      return folder.resolve(path);
    } catch (InvalidPathException e) {
      String start = path.startsWith("/") ? "" : folder.toUri().getRawPath() + "/";
      String rest =
          URLEncoder.encode(path, StandardCharsets.UTF_8).replace("+", "%20").replace("%2F", "/");
      return Path.of(URI.create("file://" + (start + rest).replaceAll("/+", "/")));
    }
  }

  /** An absolute path, with forward slashes. */
  public static String text(Path path) {
    String text = path.toString().replace(path.getFileSystem().getSeparator(), "/");
    return text.indexOf(UNSPELLABLE) < 0 ? text : path.toUri().getPath().replaceFirst("/$", "");
  }

  /** The last name of an absolute path. */
  public static String name(Path path) {
    String text = text(path);
    return text.substring(text.lastIndexOf('/') + 1);
  }

  /** A path from a folder that holds it, with forward slashes. */
  public static String below(Path folder, Path path) {
    String rest = text(path).substring(text(folder).length());
    return rest.startsWith("/") ? rest.substring(1) : rest;
  }
}
