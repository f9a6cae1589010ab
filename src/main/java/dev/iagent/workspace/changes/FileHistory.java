package dev.iagent.workspace.changes;

import dev.iagent.workspace.Attic;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every change that has been seen in a workspace, from which the files of an earlier moment are
 * worked out. Marking a moment costs nothing, since the store has the contents already.
 */
public final class FileHistory {
  /** A moment. {@code place} is how many changes tools had made by then. */
  public record Mark(FileHistory history, int place, Instant time) {
    /** What tools did from here to a later moment. */
    public PastFiles until(Mark later) {
      return history.between(place, later.place);
    }
  }

  /** What a tool did; there is no change for a place that is not tracked. */
  private record Entry(String path, @Nullable Change change, boolean isUsers) {}

  /** A change that a scan found between commands. It happened at some time after {@code look}. */
  private record Sighting(Change change, Instant look) {}

  private final List<Entry> byTools = new ArrayList<>();
  private final List<Sighting> sightings = new ArrayList<>();
  private final Map<FileVersion, FileVersion> held = new HashMap<>();
  private @Nullable Instant lastLook;
  private boolean isInTask;

  FileHistory() {}

  synchronized Mark mark() {
    return new Mark(this, byTools.size(), Instant.now());
  }

  synchronized void changed(Change change) {
    byTools.add(new Entry(change.path(), change, !isInTask));
  }

  synchronized void reversed(Change change) {
    byTools.add(new Entry(change.path(), change, false));
  }

  synchronized void setInTask(boolean isInTask) {
    this.isInTask = isInTask;
  }

  synchronized void touched(String untracked) {
    byTools.add(new Entry(untracked, null, !isInTask));
  }

  /** Takes what a look at the whole workspace has found, apart from the work of a command. */
  synchronized void looked(Instant started, List<Change> found) {
    Instant before = lastLook;
    if (before != null) {
      found.forEach(change -> sightings.add(new Sighting(change, before)));
    }
    lastLook = started;
  }

  /** The newest first, since those are the likeliest to be wanted. */
  synchronized Stream<FileVersion> versions() {
    var changes = new ArrayDeque<Change>();
    sightings.forEach(sighting -> changes.push(sighting.change));
    byTools.stream().map(Entry::change).filter(Objects::nonNull).forEach(changes::push);
    return changes.stream().flatMap(Change::versions);
  }

  /** Puts in an attic what tools have left that was too large for the store. */
  synchronized void holdUnkept(Attic attic) throws IOException {
    for (Optional<FileVersion> last : between(0, byTools.size()).versions.values()) {
      FileVersion version = last.orElse(null);
      if (version != null && !version.isKept() && Files.exists(version.found().file())) {
        held.put(
            version, version.heldAt(attic.hold(version.found().path(), version.found().file())));
      }
    }
  }

  private synchronized PastFiles between(int from, int to) {
    var made = new PastFiles();
    for (Entry entry : byTools.subList(from, to)) {
      if (entry.change == null) {
        made.unknown.add(entry.path);
      } else {
        made.versions.put(
            entry.path,
            Optional.ofNullable(entry.change.after()).map(left -> held.getOrDefault(left, left)));
      }
    }
    return made;
  }

  /**
   * The files at a moment of a task. A file's version is the one that the task had left by then.
   * Failing that, it is what the next tool to change it found, and failing that, what a scan saw.
   *
   * @param present all that the workspace holds now, by path
   */
  synchronized PastFiles at(Mark start, Mark moment, Map<String, FileVersion> present) {
    var past = new PastFiles();
    Predicate<@Nullable FileVersion> isLater =
        version -> version != null && version.stat().hasChangedSince(moment.time);
    present.forEach(
        (path, now) -> {
          if (!now.stat().isFolder() && isLater.test(now)) {
            past.unknown.add(path);
            past.usersOwn.add(path);
          }
        });
    var seen = new HashMap<String, Optional<FileVersion>>();
    for (Sighting each : sightings) {
      Change change = each.change;
      if (!each.look.isBefore(start.time)
          && !isLater.test(change.before())
          && (change.after() == null || isLater.test(change.after()))) {
        seen.putIfAbsent(change.path(), Optional.ofNullable(change.before()));
      }
    }
    past.versions.putAll(seen);
    past.usersOwn.addAll(seen.keySet());
    past.unknown.removeAll(seen.keySet());

    var met = new HashSet<String>();
    for (Entry next : byTools.subList(moment.place, byTools.size())) {
      boolean isFirst = met.add(next.path);
      if (!next.isUsers) {
        past.usersOwn.remove(next.path);
      } else if (isFirst) {
        past.usersOwn.add(next.path);
      }
      if (!isFirst) {
        continue;
      }
      past.unknown.remove(next.path);
      FileVersion found = next.change == null ? null : next.change.before();
      boolean wasEdited = isLater.test(found) && !Change.isFolder(found);
      if (next.change != null && !(wasEdited && seen.containsKey(next.path))) {
        past.versions.put(next.path, Optional.ofNullable(found));
      }
      if (next.change == null || (wasEdited && !seen.containsKey(next.path))) {
        past.unknown.add(next.path);
      }
    }

    Map<String, Optional<FileVersion>> own = between(start.place, moment.place).versions;
    past.versions.putAll(own);
    past.unknown.removeAll(own.keySet());
    own.keySet().stream().filter(path -> !met.contains(path)).forEach(past.usersOwn::add);
    past.versions
        .entrySet()
        .removeIf(each -> Change.same(each.getValue().orElse(null), present.get(each.getKey())));
    return past;
  }
}
