package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFile;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Writes the model's replies to a file as they come. A take that would replace a finished one, or
 * an older file, is held back until it has finished too.
 */
public final class NewRecording extends Recorder {
  private static final int MAX_NAMED = 5;

  private final Set<String> digests = new HashSet<>();
  private final LineFile file;
  private final List<RecordedTurn> turns = new ArrayList<>();
  private final Set<Integer> finished = new HashSet<>();
  private final Set<Integer> replaced = new HashSet<>();
  private final Map<TaskIdentity.InCell, RecordedTurn> latestOfCell = new HashMap<>();
  private final Map<Take, RecordedTurn> written = new HashMap<>();

  /** {@code name} is the file as the user named it. */
  public NewRecording(String name, Path path, Secrets secrets) {
    super(name, path, 0);
    this.file = new LineFile(path, Recording.FORMAT, secrets);
  }

  @Override
  public Optional<String> flush() {
    return file.flush("the recording " + name()).map(IagentException::getMessage);
  }

  @Override
  synchronized boolean hasEmbedding(String of) {
    return digests.contains(of);
  }

  @Override
  synchronized void addEmbeddings(List<ObjectNode> lines) {
    List<ObjectNode> added =
        lines.stream().filter(line -> digests.add(line.path("of").asText())).toList();
    if (!added.isEmpty()) {
      file.add(added);
    }
  }

  @Override
  synchronized void replied(Take take, RunContext context) {
    if (!isHeld(take)) {
      write(take, context);
    }
  }

  /** Reaching a limit counts as finishing. */
  @Override
  void ended(List<Take> takes, RunContext context, boolean answered) {
    boolean whole =
        answered
            || (!context.cancellation().isCancelled()
                && takes.stream().noneMatch(Take::modelFailed));
    List<Take> dropped = takes.stream().filter(take -> !whole && isHeld(take)).toList();
    for (Take take : takes) {
      if (!dropped.contains(take)) {
        write(take, context);
      }
      RecordedTurn turn = written.remove(take);
      if (whole && turn != null) {
        finished.add(turn.number());
      }
    }
    if (dropped.stream().anyMatch(take -> !take.takeLines().isEmpty())) {
      context.notice("This run did not finish, so `" + name() + "` keeps what it had.");
    }
  }

  private boolean isHeld(Take take) {
    boolean replacesFile = turns.isEmpty() && digests.isEmpty() && path().toFile().length() > 0;
    return !written.containsKey(take)
        && (replacesFile
            || earlier(take).filter(turn -> finished.contains(turn.number())).isPresent());
  }

  private Optional<RecordedTurn> earlier(Take take) {
    return take.task.inCell().map(latestOfCell::get);
  }

  private void write(Take take, RunContext context) {
    List<ObjectNode> lines = new ArrayList<>(take.takeLines());
    if (lines.isEmpty()) {
      return;
    }
    RecordedTurn turn = written.get(take);
    Optional<RecordedTurn> earlier = turn == null ? earlier(take) : Optional.empty();
    if (turn == null) {
      turn = new RecordedTurn(turns.size() + 1, take.task.key(), 0);
      ObjectNode task = taskLine(take, turns);
      earlier.ifPresent(old -> task.put("replaces", old.number()));
      lines.add(0, task);
    }
    for (ObjectNode line : lines) {
      if (line.put("turn", turn.number()).path("type").asText().equals("task")) {
        continue;
      }
      // A person may be asked before the first reply, as by a hook.
      if (!turn.steps().isEmpty() || line.path("type").asText().equals("reply")) {
        turn.add(line);
      }
    }
    take.tools.stream()
        .filter(tool -> digests.add(tool.path("of").asText()))
        .forEach(tool -> lines.add(0, tool));
    file.add(lines);
    if (written.put(take, turn) == null) {
      add(turn, take, earlier, context);
    }
  }

  private void add(
      RecordedTurn turn, Take take, Optional<RecordedTurn> earlier, RunContext context) {
    turns.add(turn);

    take.task.inCell().ifPresent(cell -> latestOfCell.put(cell, turn));
    earlier.ifPresent(old -> replaced.add(old.number()));
    if (earlier.isEmpty() || take.task.isOfCode()) {
      return;
    }
    List<String> outdated =
        turns.stream()
            .filter(later -> !replaced.contains(later.number()))
            .filter(later -> earlier.filter(later::follows).isPresent() && !later.follows(turn))
            .map(later -> "“" + Texts.cutEnd(later.key().prompt(), 60) + "”")
            .toList();
    if (!outdated.isEmpty()) {
      context.notice(
          "Recorded after the take that this replaces, so run again: "
              + Texts.someOf(outdated, MAX_NAMED)
              + ".");
    }
  }
}
