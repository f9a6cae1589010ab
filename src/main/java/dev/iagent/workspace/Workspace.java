package dev.iagent.workspace;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that tools work in, and the one judge of which paths are inside it. */
public final class Workspace {
  public static final String STATE_FOLDER = ".iagent";
  private static final int MAX_LINKS = 40;
  private static final int MAX_PATH_LENGTH = 4096;

  private final Path root;
  private final Path original;

  private Workspace(Path root, Path original) {
    this.root = root;
    this.original = original;
  }

  /** Opens a folder that exists. */
  public static Workspace at(Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new IagentException(
          "There is no folder {0}.", "Create it first, or name one that exists.", folder);
    }
    Path root = Io.get(Text.of("open {0}", folder), folder::toRealPath);
    return new Workspace(root, root);
  }

  /** Marks this folder as a copy of another, so that paths into that one lead here. */
  public Workspace standingInFor(Workspace other) {
    return new Workspace(root, other.root);
  }

  /** The folder that this one stands in for, or else its own root. */
  public Path original() {
    return original;
  }

  /** Maps a path in the original workspace to this copy. Any other path stays as it is. */
  public Path toCopy(Path place) {
    return place.startsWith(root) ? place : FileTree.moved(place, original, root);
  }

  /** Rewrites paths into the original workspace as paths into this copy. */
  public FullPaths fromOriginal() {
    return new FullPaths(original, root);
  }

  /** The folder's real path. */
  public Path root() {
    return root;
  }

  /** Where the kernel keeps the workspace's notes. It may not exist yet. */
  public Path stateFolder() {
    return root.resolve(STATE_FOLDER);
  }

  /**
   * The real place that a path names, whether or not a file is there yet.
   *
   * @throws IagentException if that is outside the workspace
   */
  public Path resolve(String path) {
    // Taken literally, ~/x would make a folder called ~, which is dangerous to remove.
    if (path.equals("~") || path.startsWith("~/")) {
      throw outside(path);
    }
    try {
      Path real = followLinks(toCopy(parse(path)));
      if (!real.startsWith(root)) {
        throw outside(path);
      }
      return real;
    } catch (FileSystemLoopException e) {
      throw new IagentException(
          "Could not follow the path {0}: its links go round in a circle.",
          "Check the path, its permissions and the free space.", path);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("follow the path {0}", path), e);
    }
  }

  /** Names a file from the workspace, with forward slashes; the workspace itself is ".". */
  public String relative(Path file) {
    Path absolute = root.resolve(file).normalize();
    if (absolute.equals(root) || !absolute.startsWith(root)) {
      return absolute.equals(root) ? "." : FileNames.text(absolute);
    }
    return FileNames.below(root, absolute);
  }

  public Listing listing() {
    return Listing.of(root());
  }

  /** Writes a file for a tool: atomically, inside the workspace and outside its state folder. */
  public void write(String path, byte[] bytes) {
    Path file = resolve(path);
    String name = relative(file);
    // Case is ignored because macOS and Windows ignore it.
    if (name.split("/", 2)[0].equalsIgnoreCase(STATE_FOLDER)) {
      throw new IagentException(
          "{0} is in the kernel's own folder, which tools may not change.",
          "Choose a path outside {1}.", name, STATE_FOLDER);
    }
    Io.run(Text.of("write {0}", name), () -> AtomicFiles.write(file, bytes));
  }

  private Path parse(String path) {
    if (path.length() > MAX_PATH_LENGTH || path.chars().anyMatch(Character::isISOControl)) {
      throw notAPath("The path is too long or holds a control character, such as a line break.");
    }
    try {
      return FileNames.resolve(root, path);
    } catch (IllegalArgumentException e) {
      throw notAPath("The path holds a character that this system does not allow.");
    }
  }

  /** Like {@link Path#toRealPath}, but the path's end, or a link's target, need not exist. */
  public static Path followLinks(Path path) throws IOException {
    return followLinks(path, MAX_LINKS);
  }

  private static Path followLinks(Path path, int linksLeft) throws IOException {
    Path parent = path.getParent();
    if (parent == null || Files.exists(path)) {
      return path.toRealPath();
    }
    Path realParent = followLinks(parent, linksLeft);
    Path file = realParent.resolve(path.getFileName()).normalize();
    if (!Files.isSymbolicLink(file)) {
      return Files.exists(file) ? file.toRealPath() : file;
    }
    if (linksLeft == 0) {
      throw new FileSystemLoopException(path.toString());
    }
    return followLinks(realParent.resolve(Files.readSymbolicLink(file)), linksLeft - 1);
  }

  private static IagentException outside(String path) {
    return new IagentException(
        "{0} leads outside the workspace.", "Use a path inside it, such as notes.txt.", path);
  }

  private static IagentException notAPath(@Template String problem) {
    return new IagentException(problem, "Use a plain one, such as notes.txt.");
  }

  /** The real place of a path that need not exist; the path itself if its links lead nowhere. */
  public static Path real(Path path) {
    try {
      return followLinks(path.toAbsolutePath());
    } catch (IOException e) {
      return path;
    }
  }
}
