package dev.iagent.workspace;

import dev.iagent.core.FileChange;
import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the change tracker has to own up to. A lasting condition is told only once. */
final class Notices {
  private static final int MOST_NAMED = 5;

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
            + " are not tracked. Choose a smaller one with %workspace.");
  }

  void onBaseline(int passedOver) {
    if (passedOver > 0) {
      once(
          Condition.TOO_MUCH_TO_COPY,
          "The workspace is too large to copy at once, so for "
              + Texts.count(passedOver, "file")
              + " a change will be listed without the earlier contents.");
    }
  }

  void onStoreFailure(Path home, IOException failure) {
    once(
        Condition.STORE_FAILURE,
        IagentException.couldNot("use the store of file copies in " + home, failure).problem()
            + " Changes are listed without their contents.");
  }

  void onChanges(List<FileChange> changes) {
    List<String> unkept =
        changes.stream()
            .filter(change -> isUnkept(change.before()) || isUnkept(change.after()))
            .map(FileChange::path)
            .toList();
    if (unkept.isEmpty() || told.contains(Condition.STORE_FAILURE)) {
      return;
    }
    String named = unkept.stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
    int unnamed = unkept.size() - MOST_NAMED;
    waiting.add(
        "No copy was kept of "
            + (unnamed > 0 ? named + " and " + Texts.count(unnamed, "other file") : named)
            + ": a file over 10 MB, or too many at once, cannot be shown or restored.");
  }

  List<String> take() {
    List<String> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }

  private void once(Condition condition, String notice) {
    if (told.add(condition)) {
      waiting.add(notice);
    }
  }

  private static boolean isUnkept(FileChange.@Nullable Content content) {
    return content instanceof FileVersion version && version.hash() == null;
  }
}
