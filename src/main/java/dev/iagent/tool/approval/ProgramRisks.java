package dev.iagent.tool.approval;

import dev.iagent.tool.approval.Places.Hazard;
import dev.iagent.util.Template;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What is known of particular programs, given their arguments. */
record ProgramRisks(List<String> arguments, Places places) {

  Optional<Hazard> of(String program) {
    return switch (program.startsWith("mkfs") ? "mkfs" : program) {
      case "rm" ->
          ofTrees("-[a-zA-Z]*[rR].*", "deletes whole folders", "deletes a home or system folder")
              .or(() -> riskyIf(has(".*\\*.*"), "deletes every file that matches"));
      case "chmod", "chown", "chgrp" ->
          ofTrees(
              "-[a-z]*R.*",
              "changes the rights to whole folders",
              "changes the rights to a home or system folder");
      case "find" ->
          riskyIf(
              has("-delete") || (has("-(exec|execdir|ok)") && has("(.*/)?rm")),
              "deletes what it finds");
      case "mv", "tee", "truncate", "touch", "unlink" -> writingTo(operands());
      case "cp", "ln", "install" -> writingTo(operands().skip(Math.max(0, operands().count() - 1)));
      case "sed" -> has("-i.*|--in-place.*") ? writingTo(operands().skip(1)) : Optional.empty();
      case "dd" ->
          writingTo(
              operands().filter(word -> word.startsWith("of=")).map(word -> word.substring(3)));
      case "git" -> ofGit();
      case "mkfs", "wipefs", "fdisk", "parted" -> Hazard.ruinous("can wipe a disk");
      case "shred" -> Hazard.risky("destroys files");
      case "shutdown", "reboot", "halt", "poweroff" -> Hazard.ruinous("stops the computer");
      case "kill", "pkill", "killall" -> Hazard.risky("ends processes");
      case "ssh", "scp", "sftp" -> Hazard.risky("reaches another computer");
      case "crontab", "systemctl", "launchctl", "mount", "umount", "passwd", "useradd", "userdel" ->
          Hazard.risky("changes the system");
      case "apt", "apt-get", "dnf", "yum", "brew", "pacman" ->
          riskyIf(
              has("install|remove|purge|uninstall|upgrade|-[SR].*"),
              "changes the system's programs");
      default -> Optional.empty();
    };
  }

  private Optional<Hazard> ofTrees(String flag, @Template String risk, @Template String ruin) {
    boolean recursive = has(flag + "|--recursive");
    if (recursive && operands().anyMatch(places::isVital)) {
      return Hazard.ruinous(ruin);
    }
    return Hazard.all(Stream.of(riskyIf(recursive, risk), writingTo(operands())));
  }

  // Undo does not reach into a repository, or to a remote.
  private Optional<Hazard> ofGit() {
    List<String> rest = arguments;
    while (!rest.isEmpty() && rest.get(0).startsWith("-")) {
      rest = rest.subList(Math.min(rest.size(), rest.get(0).matches("-[Cc]") ? 2 : 1), rest.size());
    }
    return switch (rest.isEmpty() ? "" : rest.get(0)) {
      case "push" -> Hazard.risky("publishes commits");
      case "clean", "restore", "rebase", "filter-branch" -> Hazard.risky("discards work");
      case "reset", "branch", "checkout", "stash" ->
          riskyIf(has("--hard|-D|-f|--force|--|\\.|drop|clear"), "discards work");
      default -> Optional.empty();
    };
  }

  private Optional<Hazard> writingTo(Stream<String> paths) {
    return Hazard.all(paths.map(places::ofWriting));
  }

  private Stream<String> operands() {
    return arguments.stream().filter(word -> !word.startsWith("-"));
  }

  private boolean has(String pattern) {
    return arguments.stream().anyMatch(Pattern.compile(pattern).asMatchPredicate());
  }

  private static Optional<Hazard> riskyIf(boolean condition, @Template String reason) {
    return condition ? Hazard.risky(reason) : Optional.empty();
  }
}
