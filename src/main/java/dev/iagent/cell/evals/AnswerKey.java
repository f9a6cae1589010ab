package dev.iagent.cell.evals;

import dev.iagent.agent.ToolCall;
import dev.iagent.util.IagentException;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The places where a compared run could find its answers. They are left out of its copy of the
 * workspace, and the sandbox hides the originals.
 */
public record AnswerKey(List<Path> places) {
  /** {@code files} hold the answers. So may their checkpoints, and the repository around them. */
  public static AnswerKey around(Stream<Path> files) {
    return new AnswerKey(
        files
            .flatMap(file -> Stream.of(file, Workspace.real(file)))
            .flatMap(
                file ->
                    Stream.concat(
                        Stream.of(file, file.resolveSibling(".ipynb_checkpoints")),
                        Stream.iterate(file.getParent(), Objects::nonNull, Path::getParent)
                            .map(folder -> folder.resolve(".git"))))
            .filter(Files::exists)
            .map(Workspace::real)
            .distinct()
            .toList());
  }

  /** With no sandbox nothing hides them, so a run that names one of them does not count. */
  public void refuseIfNamedIn(List<ToolCall> calls) {
    for (Path place : places) {
      if (Files.isRegularFile(place)
          && calls.stream().anyMatch(call -> call.arguments().contains(FileNames.name(place)))) {
        throw new IagentException(
            "The run looked for " + FileNames.name(place) + ", which holds its answers.",
            "With a sandbox, it would find nothing there.");
      }
    }
  }
}
