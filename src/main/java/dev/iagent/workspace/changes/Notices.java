package dev.iagent.workspace.changes;

import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.workspace.Attic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The change tracker's warnings. A lasting condition is reported only once. */
final class Notices {
  private static final int MAX_NAMED = 10;

  private enum Condition {
    HUGE_FOLDER,
    TOO_MUCH_TO_COPY,
    STORE_FAILURE
  }

  private final Set<Condition> told = EnumSet.noneOf(Condition.class);
  private final List<Text> waiting = new ArrayList<>();

  void onHugeFolder(String prefix) {
    once(
        Condition.HUGE_FOLDER,
        prefix.isEmpty()
            ? "The workspace is too large to watch, so changes in it are not tracked and cannot be undone. Choose a smaller one with %workspace."
            : "The workspace is too large to watch, so changes in {0} and perhaps other folders are not tracked and cannot be undone. Choose a smaller one with %workspace.",
        prefix);
  }

  void onBaseline(int passedOver) {
    if (passedOver > 0) {
      once(
          Condition.TOO_MUCH_TO_COPY,
          "The workspace is too large to copy at once, so for {#0} file(s) a change cannot be undone yet. Each cell copies more, up to 256 MB.",
          passedOver);
    }
  }

  void onStoreFailure(Path home, Text reason) {
    once(
        Condition.STORE_FAILURE,
        "Could not use the store of file copies in {0}: {1}. Changes are listed without their contents, and cannot be undone.",
        home,
        reason);
  }

  void onChanges(List<Change> changes, List<String> untracked) {
    if (!told.contains(Condition.STORE_FAILURE)) {
      name(
          "Changes to {0} cannot be undone: no copy is kept of a file over 10 MB, or of too many at once.",
          changes.stream().filter(Notices::isPastUndoing).map(Change::path).toList());
    }
    name("Changes to {0} are not tracked and cannot be undone.", untracked);
  }

  /** Names changes that are not kept for undo, as they may be the user's. */
  void onBackground(List<Change> changes) {
    name(
        "Changes to {0} cannot be undone, since you or a background command may have made them.",
        changes.stream().map(Change::path).sorted().toList());
  }

  void onHeld(String path, Path place) {
    waiting.add(Attic.noticeOfKept(path, place));
  }

  List<Text> take() {
    List<Text> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }

  private void name(@Template String notice, List<String> paths) {
    if (!paths.isEmpty()) {
      waiting.add(Text.of(notice, Text.someOf(paths, MAX_NAMED)));
    }
  }

  private void once(Condition condition, @Template String notice, Object... arguments) {
    if (told.add(condition)) {
      waiting.add(Text.of(notice, arguments));
    }
  }

  private static boolean isPastUndoing(Change change) {
    return change.before() != null
        && !change.before().isKept()
        && change.before().inAttic() == null;
  }
}
