package dev.iagent.workspace.changes;

import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Attic;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What the change tracker has to own up to. A lasting condition is told only once. */
final class Notices {
  private static final int MAX_NAMED = 10;

  private enum Condition {
    HUGE_FOLDER,
    TOO_MUCH_TO_COPY,
    STORE_FAILURE
  }

  private final Set<Condition> told = EnumSet.noneOf(Condition.class);
  private final List<String> waiting = new ArrayList<>();

  void onHugeFolder(String prefix) {
    String where = prefix.isEmpty() ? "it" : prefix + " and perhaps other folders";
    once(
        Condition.HUGE_FOLDER,
        "The workspace is too large to watch, so changes in "
            + where
            + " are not tracked and cannot be undone. Choose a smaller one with %workspace.");
  }

  void onBaseline(int passedOver) {
    if (passedOver > 0) {
      once(
          Condition.TOO_MUCH_TO_COPY,
          "The workspace is too large to copy at once, so for "
              + Texts.count(passedOver, "file")
              + " a change cannot be undone yet. Each cell copies more, up to 256 MB.");
    }
  }

  void onStoreFailure(Path home, IOException failure) {
    once(
        Condition.STORE_FAILURE,
        IagentException.couldNot("use the store of file copies in " + home, failure).problem()
            + " Changes are listed without their contents, and cannot be undone.");
  }

  void onChanges(List<Change> changes, List<String> untracked) {
    if (!told.contains(Condition.STORE_FAILURE)) {
      name(
          changes.stream().filter(Notices::isPastUndoing).map(Change::path).toList(),
          "cannot be undone: no copy is kept of a file over 10 MB, or of too many at once.");
    }
    name(untracked, "are not tracked and cannot be undone.");
  }

  /** Names changes that are not kept for undo, as they may be the user's. */
  void onBackground(List<Change> changes) {
    name(
        changes.stream().map(Change::path).sorted().toList(),
        "cannot be undone, since you or a background command may have made them.");
  }

  void onHeld(String path, Path place) {
    waiting.add(Attic.noticeOfKept(path, place));
  }

  List<String> take() {
    List<String> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }

  private void name(List<String> paths, String fate) {
    if (!paths.isEmpty()) {
      waiting.add("Changes to " + Texts.someOf(paths, MAX_NAMED) + " " + fate);
    }
  }

  private void once(Condition condition, String notice) {
    if (told.add(condition)) {
      waiting.add(notice);
    }
  }

  private static boolean isPastUndoing(Change change) {
    return change.before() != null
        && !change.before().isKept()
        && change.before().inAttic() == null;
  }
}
