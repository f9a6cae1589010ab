package dev.iagent.grammar;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows a shell command that only installs or removes packages, and so is a job for %pip. */
public final class PipCommand {
  private static final Pattern PIP =
      Pattern.compile(
          "(?:pip3?|[\"']?python3?[\"']?\\h+-m\\h+pip)\\h+((?:-\\w+\\h+)*(?:un)?install\\h.*)");
  private static final Pattern DISCARDED_OUTPUT =
      Pattern.compile("\\h(?:[12&]?>\\h*/dev/null|2>&1)");
  // The > of "numpy>=2" is not meant for the shell.
  private static final Pattern FOR_A_SHELL = Pattern.compile("[|;&`$]|\\h[12]?[<>]");
  private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"`$]*\"|\\h#.*");

  private PipCommand() {}

  /** What %pip is to be given; empty if the command is another, or needs a shell. */
  public static Optional<String> arguments(String command) {
    Matcher pip = PIP.matcher(command.replace("\\\n", " ").strip());
    return pip.matches()
        ? Optional.of(DISCARDED_OUTPUT.matcher(pip.group(1)).replaceAll("").strip())
            .filter(words -> !FOR_A_SHELL.matcher(QUOTED.matcher(words).replaceAll("")).find())
        : Optional.empty();
  }
}
