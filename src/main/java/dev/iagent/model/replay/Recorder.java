package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes the model's replies to a file: a {@link NewRecording}, or {@link Additions} to one. */
public abstract class Recorder {
  private final String name;
  private final Path path;
  private final List<Take> open = new ArrayList<>();
  private int begun;

  /** Checks the place now, before a reply has been paid for. */
  Recorder(String name, Path path, int begun) {
    this.begun = begun;
    Io.run("write the recording " + name, () -> AtomicFiles.checkWritable(path));
    if (!Recording.FORMAT.mayReplace(path)) {
      throw new IagentException(
          name + " exists, and is not a recording.", "Choose another name, such as lesson.jsonl.");
    }
    this.name = name;
    this.path = path;
  }

  public static boolean isRecording(Path file) {
    return Recording.FORMAT.headerOf(file).isPresent();
  }

  public String name() {
    return name;
  }

  public Path path() {
    return path;
  }

  public boolean onlyAdds() {
    return false;
  }

  /** Writes whatever the file lacks. Returns a warning if that fails. */
  public abstract Optional<String> flush();

  /** Ends the takes of a run and of the runs inside it. */
  public synchronized void end(RunContext context, boolean answered) {
    List<Take> takes =
        open.stream()
            .filter(
                take -> take.run.equals(context.run()) || take.run.path().contains(context.run()))
            .toList();
    open.removeAll(Set.copyOf(takes));
    ended(takes, context, answered);
    flush().ifPresent(context::notice);
  }

  synchronized void begin(Take take) {
    take.began = ++begun;
    open.add(take);
  }

  abstract void replied(Take take, RunContext context);

  abstract void ended(List<Take> takes, RunContext context, boolean answered);

  abstract boolean hasEmbedding(String of);

  abstract void addEmbeddings(List<ObjectNode> lines);

  static ObjectNode taskLine(Take take, List<RecordedTurn> turns) {
    TaskIdentity.Key key = take.task.key();
    ObjectNode line = Take.line("task");
    if (!key.past().isEmpty()) {
      // The past is spelt out only if it is not all in this file, as when recording began late.
      turns.stream()
          .filter(earlier -> earlier.script().equals(key.past()))
          .reduce((first, last) -> last)
          .ifPresentOrElse(
              earlier -> line.put("after", earlier.number()),
              () -> line.putArray("past").addAll(key.past()));
    }
    Take.putUnlessEmpty(line, "agent", key.agent());
    Take.putUnlessEmpty(line, "instructions", key.instructions());
    return line.put("prompt", key.prompt()).put("began", take.began);
  }
}
