package dev.iagent.tool.interpreters;

import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * The jars and class folders that a notebook has added, in the order in which Java looks in them.
 */
public final class ClassPath {
  private static final int MAX_FILES = 100_000;

  /**
   * A jar, or a folder of classes.
   *
   * @param name the same for all versions of a library; for the user's own, the path
   */
  public record Entry(String name, Path path) {
    public static Entry own(Path path) {
      return new Entry(path.toString(), path);
    }

    boolean isOwn() {
      return name.equals(path.toString());
    }

    /** What a person knows it by, such as app.jar or target/classes. */
    public String label() {
      int names = path.getNameCount();
      return Files.isDirectory(path) && names > 1
          ? FileNames.text(path.subpath(names - 2, names))
          : FileNames.name(path);
    }

    /** The jar, or the folder's class files. */
    List<Path> files() {
      if (!Files.isDirectory(path)) {
        return List.of(path);
      }
      // A package's folder has no dot in its name.
      Predicate<Path> wanted =
          file -> isClass(file.toString()) || !FileNames.name(file).contains(".");
      return FileTree.nearest(path, wanted, any -> true, MAX_FILES).stream()
          .filter(file -> isClass(file.toString()))
          .toList();
    }

    /** Such as java.util.Map$Entry. There are none if it cannot be read. */
    List<String> classes() {
      if (Files.isDirectory(path)) {
        return classesAmong(files().stream().map(file -> FileNames.below(path, file)));
      }
      try (var jar = new ZipFile(path.toFile())) {
        return classesAmong(jar.stream().map(ZipEntry::getName));
      } catch (IOException e) {
        return List.of();
      }
    }

    private static List<String> classesAmong(Stream<String> files) {
      // The hyphen rules out module-info and META-INF.
      return files
          .filter(file -> isClass(file) && !file.contains("-"))
          .map(file -> file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
          .toList();
    }

    private static boolean isClass(String file) {
      return file.endsWith(".class");
    }
  }

  private final Map<String, Entry> entries = new LinkedHashMap<>();

  synchronized List<Entry> entries() {
    return List.copyOf(entries.values());
  }

  /** Gives those that are new. Another version of a library takes its place. */
  public synchronized List<Entry> add(List<Entry> more) {
    return more.stream().filter(entry -> !entry.equals(entries.put(entry.name(), entry))).toList();
  }

  /** The same, where these are all the libraries that are still needed. */
  public synchronized List<Entry> replaceLibraries(List<Entry> all) {
    Set<String> needed = all.stream().map(Entry::name).collect(Collectors.toSet());
    entries.values().removeIf(entry -> !entry.isOwn() && !needed.contains(entry.name()));
    return add(all);
  }

  /** Maven keeps its libraries apart, but the user's own jar may hold one of them again. */
  public List<Text> clashesOf(List<Entry> added) {
    List<Entry> all = entries();
    if (added.isEmpty() || all.stream().noneMatch(Entry::isOwn)) {
      return List.of();
    }
    Map<String, Entry> holders = new HashMap<>();
    Map<Entry, Text> clashes = new LinkedHashMap<>();
    for (Entry later : all) {
      for (String type : later.classes()) {
        Entry first = holders.putIfAbsent(type, later);
        if (first != null
            && (first.isOwn() || later.isOwn())
            && (added.contains(first) || added.contains(later))) {
          clashes.putIfAbsent(
              later,
              Text.of(
                  "`{0}` and `{1}` both hold `{2}`. Where they differ, `{0}` is in use.",
                  first.label(), later.label(), type));
        }
      }
    }
    return List.copyOf(clashes.values());
  }
}
