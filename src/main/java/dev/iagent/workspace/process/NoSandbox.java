package dev.iagent.workspace.process;

import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Why there is no sandbox.
 *
 * @param reason short enough for a run's header
 * @param quote bubblewrap's own words in brackets, or none
 */
record NoSandbox(Text reason, Text quote, Text remedy) {
  static final NoSandbox SWITCHED_OFF =
      because("switched off", "To confine commands, set sandbox to auto.");
  private static final Pattern REFUSED =
      Pattern.compile("Permission denied|not permitted|namespace");

  static NoSandbox because(@Template String reason, @Template String remedy) {
    return new NoSandbox(Text.of(reason), Text.NONE, Text.of(remedy));
  }

  /**
   * The likeliest cause of an installed bubblewrap's failure. Its message does not say who refused
   * it.
   *
   * @param root the top of the file system
   */
  static NoSandbox explain(Text message, Path root, Map<String, String> environment) {
    NoSandbox cause =
        REFUSED.matcher(message.english()).find()
            ? refusal(root, environment)
            : because("bubblewrap fails", "Install your system's own package bubblewrap again.");
    return new NoSandbox(cause.reason, Text.of("({0})", message), cause.remedy);
  }

  private static NoSandbox refusal(Path root, Map<String, String> environment) {
    // First, since a container shows its host's AppArmor setting, and cannot change it.
    if (environment.containsKey("KUBERNETES_SERVICE_HOST")
        || Stream.of(".dockerenv", "run/.containerenv")
            .map(root::resolve)
            .anyMatch(Files::exists)) {
      return because(
          "this container does not let bubblewrap run",
          "Rely on the container, or have it allow user namespaces and mounts (in Docker, give"
              + " --security-opt for each of seccomp=unconfined, apparmor=unconfined and"
              + " systempaths=unconfined, which weakens the container).");
    }
    if (isOn(root.resolve("proc/sys/kernel/apparmor_restrict_unprivileged_userns"))) {
      return because(
          "AppArmor keeps user namespaces from bubblewrap",
          "As root, run `apt install apparmor-profiles && cp"
              + " /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ &&"
              + " systemctl reload apparmor`.");
    }
    return because(
        "bubblewrap is not allowed to run here",
        "Allow user namespaces: set the sysctl user.max_user_namespaces above 0, and"
            + " kernel.unprivileged_userns_clone to 1 if it exists.");
  }

  private static boolean isOn(Path sysctl) {
    try {
      return Files.readString(sysctl).startsWith("1");
    } catch (IOException e) {
      return false;
    }
  }
}
