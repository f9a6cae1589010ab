package dev.iagent.workspace.changes;

import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** How the files of some moment differ from a workspace's. */
public final class PastFiles {
  public static final PastFiles NONE = new PastFiles();

  /** By path; empty for one that was not there. */
  final SortedMap<String, Optional<FileVersion>> versions = new TreeMap<>();

  /**
   * The paths among those that only the user has changed: in an editor, or with a cell's code or
   * calls.
   */
  final Set<String> usersOwn = new HashSet<>();

  /** The paths that differ, of which there is no copy. */
  final SortedSet<String> unknown = new TreeSet<>();

  PastFiles() {}

  /** These, and then some later changes. */
  public PastFiles then(PastFiles later) {
    PastFiles both = copy();
    both.versions.putAll(later.versions);
    both.usersOwn.removeAll(later.versions.keySet());
    both.unknown.removeAll(later.versions.keySet());
    both.unknown.addAll(later.unknown);
    return both;
  }

  /** Leaves as they are the files that only the user has changed. */
  public PastFiles sparingEdits() {
    PastFiles rest = copy();
    rest.versions.keySet().removeAll(usersOwn);
    rest.unknown.removeAll(usersOwn);
    return rest;
  }

  private PastFiles copy() {
    var copy = new PastFiles();
    copy.versions.putAll(versions);
    copy.usersOwn.addAll(usersOwn);
    copy.unknown.addAll(unknown);
    return copy;
  }
}
