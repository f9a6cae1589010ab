package dev.iagent.model.rails;

import dev.iagent.agent.Message;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the model what seems still to do, and questions an answer that comes before it is done. A
 * small model often says that it has saved or run what it has not. Each is questioned only once,
 * since the task may not have asked for it.
 */
final class LooseEnds implements Rail {
  private record LooseEnd(Text fact, String remedy) {}

  private static final int STEPS_BACK = 20;
  private static final Set<String> WRITES = Set.of("write_file", "edit_file");

  private final Workspace workspace;
  private final Set<LooseEnd> questioned = new HashSet<>();
  private @Nullable List<String> missing;
  private @Nullable Map<String, Long> toChange;

  LooseEnds(Workspace workspace) {
    this.workspace = workspace;
  }

  @Override
  public Reply reply(Step step) {
    Request request = step.request();
    if (lastWriteFailed(request)) {
      return step.ask(); // The user may have refused it.
    }
    List<LooseEnd> ends =
        Stream.of(missingFiles(request), unchangedFiles(request), unrunScript(request).stream())
            .flatMap(each -> each)
            .filter(end -> !questioned.contains(end))
            .toList();
    if (ends.isEmpty()) {
      return step.ask();
    }
    Text facts = ends.stream().map(LooseEnd::fact).reduce(Text.NONE, Text::then);
    step.say("The model was reminded: {0}", facts);
    Reply reply = step.nudged(facts.english()).ask();
    if (!reply.message().calls().isEmpty() || reply.cutShort()) {
      return reply;
    }
    questioned.addAll(ends);
    step.say("It answered all the same, so it was asked again.");
    String objection = facts.english() + " " + ends.get(0).remedy();
    return Steps.inPlaceOf(reply, step.nudged(objection).ask());
  }

  private static boolean lastWriteFailed(Request request) {
    return Steps.latestResults(request, STEPS_BACK).stream()
        .filter(done -> WRITES.contains(done.call().name()))
        .limit(1)
        .anyMatch(done -> !done.result().ok());
  }

  private Stream<LooseEnd> missingFiles(Request request) {
    // The list only shrinks, so a file that the task has moved or deleted is not asked for.
    List<String> expected =
        missing == null ? NamedFiles.missing(Steps.task(request), workspace) : missing;
    missing = expected.stream().filter(name -> !NamedFiles.exists(name, workspace)).toList();
    if (!Steps.offers(request, "write_file") || new TaskWords(Steps.task(request)).isQuestion()) {
      return Stream.empty();
    }
    String remedy = "If the task asks for it, create it now with write_file.";
    return missing.stream()
        .map(name -> new LooseEnd(Text.of("There is no {0} yet.", name), remedy));
  }

  private Stream<LooseEnd> unchangedFiles(Request request) {
    String task = Steps.task(request);
    if (toChange == null) {
      // A task that names a new file means to change that, and to read the others.
      boolean edits =
          new TaskWords(task).asksForChange()
              && NamedFiles.missing(task, workspace).isEmpty()
              && Steps.offers(request, "write_file");
      toChange = edits ? versions(NamedFiles.existing(task, workspace)) : Map.of();
    }
    if (toChange.isEmpty() || !toChange.equals(versions(toChange.keySet()))) {
      return Stream.empty();
    }
    Text names =
        toChange.keySet().stream()
            .map(Text::verbatim)
            .reduce((some, next) -> Text.of("{0} or {1}", some, next))
            .orElseThrow();
    Text fact = Text.of("Nothing in {0} has been changed yet; write_file can change it.", names);
    return Stream.of(
        new LooseEnd(fact, "If the task asks for a change, make it now with write_file."));
  }

  private Map<String, Long> versions(Collection<String> names) {
    Map<String, Long> times = new TreeMap<>();
    names.forEach(name -> times.put(name, workspace.root().resolve(name).toFile().lastModified()));
    return times;
  }

  private static Optional<LooseEnd> unrunScript(Request request) {
    if (!Steps.offers(request, "bash") || !new TaskWords(Steps.task(request)).asksToRun()) {
      return Optional.empty();
    }
    String remedy = "If the task asks to run it or for its output, use bash now: python3 ";
    return Steps.latestResults(request, STEPS_BACK).stream()
        .takeWhile(done -> !Set.of("bash", "python").contains(done.call().name()))
        .filter(done -> done.result().ok())
        .map(Message.Result::call)
        .filter(call -> WRITES.contains(call.name()))
        .map(Steps::path)
        .filter(path -> path.endsWith(".py"))
        .findFirst()
        .map(
            path ->
                new LooseEnd(
                    Text.of("{0} is saved, and has not been run yet.", path), remedy + path));
  }
}
