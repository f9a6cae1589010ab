package dev.iagent.workspace.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds out why an installed bubblewrap fails. Its own message does not say who refused it. */
record BubblewrapFailure(String reason, String remedy) {
  private static final Pattern REFUSED =
      Pattern.compile("Permission denied|not permitted|namespace");

  /**
   * The likeliest cause and its cure.
   *
   * @param root the top of the file system
   */
  static BubblewrapFailure explain(String message, Path root, Map<String, String> environment) {
    if (!REFUSED.matcher(message).find()) {
      return new BubblewrapFailure(
          "bubblewrap fails", "Install your system's own package bubblewrap again");
    }
    // First, since a container shows its host's AppArmor setting, and cannot change it.
    if (isContainer(root, environment)) {
      return new BubblewrapFailure(
          "this container does not let bubblewrap run",
          "Rely on the container, or have it allow user namespaces and mounts (in Docker, give"
              + " --security-opt for each of seccomp=unconfined, apparmor=unconfined and"
              + " systempaths=unconfined, which weakens the container)");
    }
    if (isOn(root.resolve("proc/sys/kernel/apparmor_restrict_unprivileged_userns"))) {
      return new BubblewrapFailure(
          "AppArmor keeps user namespaces from bubblewrap",
          "As root, run `apt install apparmor-profiles && cp"
              + " /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ &&"
              + " systemctl reload apparmor`");
    }
    return new BubblewrapFailure(
        "bubblewrap is not allowed to run here",
        "Allow user namespaces: set the sysctl user.max_user_namespaces above 0, and"
            + " kernel.unprivileged_userns_clone to 1 if it exists");
  }

  private static boolean isContainer(Path root, Map<String, String> environment) {
    return environment.containsKey("KUBERNETES_SERVICE_HOST")
        || Stream.of(".dockerenv", "run/.containerenv").map(root::resolve).anyMatch(Files::exists);
  }

  private static boolean isOn(Path sysctl) {
    try {
      return Files.readString(sysctl).startsWith("1");
    } catch (IOException e) {
      return false;
    }
  }
}
