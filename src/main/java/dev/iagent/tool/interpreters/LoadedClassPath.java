package dev.iagent.tool.interpreters;

import dev.iagent.tool.interpreters.ClassPath.Entry;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.workspace.process.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one workspace's Java has been given of the class path. A JVM cannot drop a class, so what it
 * has stays until it starts again, and the user is told where that is no longer what they mean.
 */
public final class LoadedClassPath {
  private static final Pattern LINKAGE_ERROR =
      Pattern.compile(
          "java\\.lang\\.(NoSuchMethod|NoSuchField|NoClassDefFound|AbstractMethod|IncompatibleClassChange)Error.*");

  /** {@code seenAt} is its path in the sandbox. */
  private record Loaded(Entry entry, Path seenAt, Map<Path, Long> modified) {}

  private final ClassPath wanted;
  private final Commands commands;
  private final Map<String, Loaded> loaded = new LinkedHashMap<>();
  private final Set<Entry> rebuilt = new HashSet<>();
  private final List<Text> untold = new ArrayList<>();
  private BooleanSupplier isRunning = () -> false;

  public LoadedClassPath(ClassPath wanted, Commands commands) {
    this.wanted = wanted;
    this.commands = commands;
  }

  public ClassPath wanted() {
    return wanted;
  }

  synchronized void startOver(ChildLink process) {
    isRunning = process::isUsable;
    loaded.clear();
    rebuilt.clear();
    untold.clear();
  }

  /** The paths for the next job, with what has been added since the last. */
  synchronized List<Path> paths() {
    for (Entry entry : wanted.entries()) {
      // A build may have cleaned it away for now.
      if (!loaded.containsKey(entry.name()) && Files.exists(entry.path())) {

        loaded.put(entry.name(), new Loaded(entry, inSandbox(entry), modified(entry)));
      }
    }
    return loaded.values().stream().map(Loaded::seenAt).toList();
  }

  /** Warnings of what has been built again, or could not be loaded, since this was last asked. */
  synchronized List<Text> takeWarnings() {
    List<Text> all = Stream.concat(untold.stream(), warningOf(findRebuilt()).stream()).toList();
    untold.clear();
    return all;
  }

  /** Warnings of those entries that the running Java has in an older state. */
  public synchronized List<Text> outdatedAmong(List<Entry> entries) {
    if (!isRunning.getAsBoolean()) {
      return List.of();
    }
    List<Entry> changed = findRebuilt();
    entries.stream().filter(rebuilt::contains).forEach(changed::add);
    List<Text> warnings = new ArrayList<>(warningOf(changed).stream().toList());
    List<Entry> held = entries.stream().filter(this::isHeldBack).toList();
    if (!held.isEmpty()) {
      warnings.add(
          Text.of(
              "Java has loaded {0}, and goes on with that in place of {1}. Code that needs the other version may fail. Put all %maven lines before the first Java code, and restart the kernel.",
              labels(held.stream().map(this::inUse).toList()), labels(held)));
    }
    return warnings;
  }

  /** Whether the running Java has another version of it. */
  public synchronized boolean isHeldBack(Entry entry) {
    return isRunning.getAsBoolean() && !inUse(entry).equals(entry);
  }

  /** If an error says that a class lacks something, tells which jars are in use for its package. */
  public synchronized Optional<Text> explain(String stackTrace) {
    Matcher error = LINKAGE_ERROR.matcher(stackTrace);
    if (!error.find()) {
      return Optional.empty();
    }
    String named = error.group().replace('/', '.');
    List<Entry> holders =
        loaded.values().stream()
            .map(Loaded::entry)
            .filter(entry -> entry.classes().stream().anyMatch(type -> namesPackageOf(type, named)))
            .toList();
    return holders.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Text.of(
                "Java is using {0}, and the code that failed seems to be built for another version. Add that version first, and restart the kernel.",
                labels(holders)));
  }

  private static boolean namesPackageOf(String type, String text) {
    int dot = type.lastIndexOf('.');
    return text.contains(dot < 0 ? type + "." : type.substring(0, dot + 1));
  }

  private Path inSandbox(Entry entry) {
    try {
      return entry.isOwn() ? commands.handIn(entry.path()) : entry.path();
    } catch (IagentException e) {
      untold.add(e.text());
      return entry.path();
    }
  }

  private Entry inUse(Entry entry) {
    return Optional.ofNullable(loaded.get(entry.name())).map(Loaded::entry).orElse(entry);
  }

  private List<Entry> findRebuilt() {
    List<Entry> found = new ArrayList<>();
    for (Loaded each : loaded.values()) {
      modified(each.entry())
          .forEach(
              (file, time) -> {
                Long before = each.modified().put(file, time);
                if (before != null && !before.equals(time)) {
                  found.add(each.entry());
                }
              });
    }
    rebuilt.addAll(found);
    return found;
  }

  private static Map<Path, Long> modified(Entry entry) {
    Map<Path, Long> times = new HashMap<>();
    entry.files().forEach(file -> times.put(file, file.toFile().lastModified()));
    times.values().removeIf(time -> time == 0); // It is not there.
    return times;
  }

  private static Optional<Text> warningOf(List<Entry> changed) {
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Text.of(
                "{0} changed after Java had loaded it, so Java may go on with the old classes. Restart the kernel to use the new ones.",
                labels(changed)));
  }

  private static Text labels(List<Entry> entries) {
    return Text.someOf(entries.stream().map(Entry::label).distinct().toList(), 10);
  }
}
