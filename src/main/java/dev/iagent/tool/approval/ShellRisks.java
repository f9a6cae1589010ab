package dev.iagent.tool.approval;

import dev.iagent.tool.approval.Places.Hazard;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Judges a command by its parsed words, so that {@code echo result} is not {@code su}. */
record ShellRisks(Places places) {
  private static final int MAX_DEPTH = 5;
  private static final Set<String> SHELLS = Set.of("sh", "bash", "zsh", "dash", "ksh");
  private static final Set<String> AS_ANOTHER_USER = Set.of("sudo", "su", "doas", "pkexec");
  // Words that only lead up to the real program.
  private static final Set<String> LEAD_INS =
      Set.of(
          ("env nohup nice time timeout command exec xargs setsid stdbuf busybox watch"
                  + " if then elif else while until do ! {")
              .split(" ", -1));
  private static final Pattern BEFORE_PROGRAM =
      Pattern.compile("\\w+=.*|-.*|[\\d.]+[smh]?|\\{}", Pattern.DOTALL);
  private static final Pattern FORK_BOMB =
      Pattern.compile("\\(\\)\\s*\\{\\s*([\\w:]+)\\s*\\|\\s*\\1\\s*&");

  Optional<Hazard> of(String command) {
    return FORK_BOMB.matcher(command).find()
        ? Hazard.ruinous("starts processes without end")
        : ofText(command, 0);
  }

  private Optional<Hazard> ofText(String text, int depth) {
    try {
      if (depth > MAX_DEPTH) {
        throw new ShellParser.TooDeepException();
      }
      return Hazard.all(ShellParser.parse(text).stream().flatMap(command -> risks(command, depth)));
    } catch (ShellParser.TooDeepException e) {
      return Hazard.risky("is nested too deeply to judge");
    }
  }

  private Stream<Optional<Hazard>> risks(ShellParser.Simple command, int depth) {
    return Stream.concat(
        Stream.of(ofWords(command.words(), command.piped(), depth)),
        command.outputs().stream().map(places::ofWriting));
  }

  private Optional<Hazard> ofWords(List<String> all, boolean piped, int depth) {
    List<String> words =
        all.stream()
            .dropWhile(
                word -> LEAD_INS.contains(name(word)) || BEFORE_PROGRAM.matcher(word).matches())
            .toList();
    if (words.isEmpty()) {
      return Optional.empty();
    }
    String program = name(words.get(0));
    List<String> arguments = words.subList(1, words.size());
    if (AS_ANOTHER_USER.contains(program)) {
      Optional<Hazard> inner =
          depth > MAX_DEPTH ? Optional.empty() : ofWords(arguments, piped, depth + 1);
      return Hazard.all(Stream.of(Hazard.risky("runs as another user"), inner));
    }
    if (program.equals("eval")) {
      return ofText(String.join(" ", arguments), depth + 1);
    }
    return SHELLS.contains(program)
        ? ofShell(arguments, piped, depth)
        : new ProgramRisks(arguments, places).of(program);
  }

  private Optional<Hazard> ofShell(List<String> arguments, boolean piped, int depth) {
    return arguments.stream()
        .dropWhile(word -> !word.matches("-[a-z]*c"))
        .skip(1)
        .findFirst()
        .map(script -> ofText(script, depth + 1))
        .orElseGet(() -> piped ? Hazard.risky("runs a script that is piped in") : Optional.empty());
  }

  private static String name(String program) {
    return program.substring(program.lastIndexOf('/') + 1);
  }
}
