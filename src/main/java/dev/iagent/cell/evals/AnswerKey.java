package dev.iagent.cell.evals;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.ToolCall;
import dev.iagent.model.replay.Recorder;
import dev.iagent.session.Variables;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The places where a compared run could find its answers. They are left out of its copy of the
 * workspace, and the sandbox hides the originals.
 */
public record AnswerKey(Path workspace, List<Path> places) {
  private static final int MAX_LOOKED_AT = 2_000;
  private static final Pattern TABLE = Pattern.compile("(?i).*\\.([ct]sv|jsonl?|xlsx?)");

  /**
   * Finds the {@code known} files, the recordings and each table that holds a case, unless the
   * prompt names them. Their Jupyter checkpoints and git history count too.
   */
  public static AnswerKey find(
      List<ObjectNode> cases,
      Path workspace,
      List<Path> known,
      String prompt,
      Cancellation cancellation) {
    if (cases.isEmpty()) {
      return new AnswerKey(workspace, List.of());
    }
    var answers = new KnownCases(cases, Variables.namesIn(prompt));
    Stream<Path> found =
        FileTree.nearest(
                workspace,
                path -> !FileNames.name(path).startsWith("."),
                any -> true,
                MAX_LOOKED_AT)
            .stream()
            .filter(file -> TABLE.matcher(FileNames.name(file)).matches())
            .filter(file -> Recorder.isRecording(file) || hasRow(file, answers, cancellation));
    return new AnswerKey(
        workspace,
        Stream.concat(known.stream(), found)
            .filter(file -> Files.isRegularFile(file) && !prompt.contains(FileNames.name(file)))
            .flatMap(file -> Stream.of(file, Workspace.real(file)))
            .flatMap(AnswerKey::withEarlierVersions)
            .filter(Files::exists)
            .map(Workspace::real)
            .distinct()
            .toList());
  }

  /**
   * With no sandbox the originals cannot be hidden, so a run whose calls name one does not count.
   */
  public void refuseIfNamedIn(List<ToolCall> calls) {
    Stream<Path> names = places.stream().filter(Files::isRegularFile).map(Path::getFileName);
    for (Path name :
        Stream.concat(names, Stream.of(workspace).filter(any -> !places.isEmpty())).toList()) {
      if (calls.stream()
          .anyMatch(call -> !Texts.relocate(call.arguments(), name, "").equals(call.arguments()))) {
        throw new IagentException(
            "The run looked for {0}, which holds its answers.",
            "With a sandbox, it would find nothing there.", name);
      }
    }
  }

  private static Stream<Path> withEarlierVersions(Path file) {
    return Stream.concat(
        Stream.of(file, file.resolveSibling(".ipynb_checkpoints")),
        Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
            .map(folder -> folder.resolve(".git")));
  }

  private static boolean hasRow(Path file, KnownCases wanted, Cancellation cancellation) {
    try {
      return Cases.read(file, FileNames.name(file), warning -> {}, cancellation).stream()
          .anyMatch(wanted::areIn);
    } catch (IagentException e) {
      cancellation.throwIfCancelled();
      return false; // It is no table of cases.
    }
  }
}
