package dev.iagent.util;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A failure that a user or a model can act on: one sentence of cause, one of remedy. */
public class IagentException extends RuntimeException {
  private final transient Text problem;
  private final transient Text remedy;

  public IagentException(Text problem, Text remedy) {
    this.problem = problem;
    this.remedy = remedy;
  }

  /** The two templates share the arguments. */
  public IagentException(
      @Template String problem, @Template String remedy, @Nullable Object... arguments) {
    this(Text.of(problem, arguments), Text.of(remedy, arguments));
  }

  /** Reports a failed file operation. {@code action} completes "Could not …". */
  public static IagentException couldNot(Text action, IOException cause) {
    var failure =
        new IagentException(
            "Could not {0}: {1}.",
            "Check the path, its permissions and the free space.", action, reason(cause));
    failure.initCause(cause);
    return failure;
  }

  /** The problem, and then the remedy. */
  public Text text() {
    return problem.english().contains("\n")
        ? Text.join("\n", List.of(problem, remedy))
        : problem.then(remedy);
  }

  @Override
  public String getMessage() {
    return text().english().strip();
  }

  public Text problem() {
    return problem;
  }

  public Text remedy() {
    return remedy;
  }

  /** The cause in a few words, for the JDK puts only the path in some exceptions' messages. */
  public static Text reason(IOException e) {
    if (e instanceof NoSuchFileException) {
      return Text.of("there is no such file or folder");
    }
    if (e instanceof AccessDeniedException) {
      return Text.of("permission denied");
    }
    if (e instanceof NotDirectoryException || e instanceof FileAlreadyExistsException) {
      return Text.of("a file is in the way");
    }
    String reason = e instanceof FileSystemException system ? system.getReason() : e.getMessage();
    return Text.verbatim(Objects.requireNonNullElse(reason, e.getClass().getSimpleName()));
  }
}
