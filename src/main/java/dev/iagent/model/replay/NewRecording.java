package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFile;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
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

  private final LineFile file;
  private final Set<Integer> finished = new HashSet<>();
  private final Map<TaskIdentity.InCell, Integer> latestOfCell = new HashMap<>();
  // Failed requests wait here. Alone they must not replace an older file, but a replay needs them
  // if the code goes on.
  private final List<TurnRecorder> failedRequests = new ArrayList<>();
  private boolean started;
  private volatile boolean keepsWeb;

  /** {@code name} is the file as the user named it. */
  public NewRecording(String name, Path path, Secrets secrets) {
    super(new Recording(name), path);
    this.file = new LineFile(path, Recording.FORMAT, secrets);
  }

  public NewRecording withWeb(boolean keeps) {
    keepsWeb = keeps;
    return this;
  }

  @Override
  public boolean keepsWeb() {
    return keepsWeb;
  }

  @Override
  public Optional<Text> flush() {
    return file.flush(Text.of("the recording {0}", name())).map(IagentException::text);
  }

  @Override
  synchronized void addOutsideTurns(List<ObjectNode> lines) {
    List<ObjectNode> lacking = recording.lacking(lines);
    if (!lacking.isEmpty()) {
      writeFailedRequests();
      add(lacking);
    }
  }

  @Override
  synchronized void replied(TurnRecorder take) {
    if (!isHeld(take)) {
      write(take);
    }
  }

  /** Reaching a limit counts as finishing. */
  @Override
  void ended(List<TurnRecorder> takes, RunContext context, boolean answered) {
    boolean stopped = context.cancellation().isCancelled();
    boolean whole = answered || (!stopped && takes.stream().noneMatch(take -> take.modelFailed));
    List<TurnRecorder> held =
        takes.stream().filter(take -> !whole && isHeld(take) && take.hasUnwritten()).toList();
    for (TurnRecorder take : takes) {
      if (!held.contains(take)) {
        write(take);
      }
      if (whole) {
        finished.add(take.number);
      }
    }
    if (held.isEmpty()) {
      return;
    }
    if (!stopped && replacesFile() && takes.stream().allMatch(take -> take.task.isOfCode())) {
      context.notice("A request failed, so `{0}` keeps what it had until one is answered.", name());
      failedRequests.addAll(held);
    } else {
      context.notice("This run did not finish, so `{0}` keeps what it had.", name());
    }
  }

  private boolean replacesFile() {
    return !started && path().toFile().length() > 0;
  }

  private boolean isHeld(TurnRecorder take) {
    return take.number == 0
        && (replacesFile() || earlier(take).filter(finished::contains).isPresent());
  }

  private Optional<Integer> earlier(TurnRecorder take) {
    return take.task.inCell().map(latestOfCell::get);
  }

  private void write(TurnRecorder take) {
    if (take.hasUnwritten()) {
      writeFailedRequests();
      writeTurn(take);
    }
  }

  private void writeFailedRequests() {
    failedRequests.forEach(this::writeTurn);
    failedRequests.clear();
  }

  private void writeTurn(TurnRecorder take) {
    int replaced = take.number == 0 ? earlier(take).orElse(0) : 0;
    if (take.write("replaces", replaced, this::add)) {
      take.task.inCell().ifPresent(cell -> latestOfCell.put(cell, take.number));
    }
    if (replaced > 0 && !take.task.isOfCode()) {
      nameOutdated(recording.turn(replaced), recording.turn(take.number), take.run);
    }
  }

  private void add(List<ObjectNode> lines) {
    started = true;
    lines.forEach(recording::add);
    file.add(lines);
  }

  private void nameOutdated(RecordedTurn replaced, RecordedTurn turn, RunContext context) {
    List<String> outdated =
        recording.turns().stream()
            .filter(later -> later.follows(replaced) && !later.follows(turn))
            .map(later -> "“" + Texts.cutEnd(later.key().prompt(), 60) + "”")
            .toList();
    if (!outdated.isEmpty()) {
      context.notice(
          "Recorded after the take that this replaces, so run again: {0}.",
          Text.someOf(outdated, MAX_NAMED));
    }
  }
}
