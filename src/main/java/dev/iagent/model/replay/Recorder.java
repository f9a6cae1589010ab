package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes the model's replies to a file: a {@link NewRecording}, or {@link Additions} to one. */
public abstract class Recorder {
  /** What the file holds. */
  final Recording recording;

  private final Path path;
  private final List<TurnRecorder> open = new ArrayList<>();

  /** Checks the place now, before a reply has been paid for. */
  Recorder(Recording recording, Path path) {
    this.recording = recording;
    this.path = path;
    Io.run(writing(), () -> AtomicFiles.checkWritable(path));
    if (!Recording.FORMAT.mayReplace(path)) {
      throw new IagentException(
          "{0} exists, and is not a recording.",
          "Choose another name, such as lesson.jsonl.", name());
    }
  }

  public static boolean isRecording(Path file) {
    return Recording.FORMAT.headerOf(file).isPresent();
  }

  public final String name() {
    return recording.name;
  }

  public Path path() {
    return path;
  }

  public boolean onlyAdds() {
    return false;
  }

  public boolean isEmpty() {
    return recording.isEmpty();
  }

  /** Whether it keeps what code and the web tools fetch. */
  public boolean keepsWeb() {
    return recording.hasWeb();
  }

  /** Says whose pages it has kept, if any. */
  public Optional<Text> hosts() {
    return recording.hosts();
  }

  /** Writes whatever the file lacks. Returns a warning if that fails. */
  public abstract Optional<Text> flush();

  /** Ends the takes of a run and of the runs inside it. */
  public synchronized void end(RunContext context, boolean answered) {
    List<TurnRecorder> takes =
        open.stream().filter(take -> take.run.span().path().contains(context.span())).toList();
    open.removeAll(Set.copyOf(takes));
    ended(takes, context, answered);
    flush().ifPresent(context::notice);
  }

  synchronized TurnRecorder begin(
      TaskIdentity task, RequestDigest digest, RunContext run, Optional<TurnReplay> replay) {
    var take = new TurnRecorder(recording, task, digest, run, replay, this::replied);
    open.add(take);
    return take;
  }

  final Text writing() {
    return Text.of("write the recording {0}", name());
  }

  abstract void replied(TurnRecorder take);

  abstract void ended(List<TurnRecorder> takes, RunContext context, boolean answered);

  /** Adds lines that belong to no turn. */
  abstract void addOutsideTurns(List<ObjectNode> lines);
}
