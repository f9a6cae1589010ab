package dev.iagent.runtime;

import dev.iagent.settings.Setting;
import dev.iagent.settings.Settings;
import dev.iagent.workspace.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Keeps an agent from loosening its own limits by writing a settings file, now or from a job. */
final class HeldLimits {
  private static final Map<Setting, List<String>> LOOSEST_FIRST =
      Map.of(
          Setting.SANDBOX, List.of("off", "auto", "on"),
          Setting.NETWORK, List.of("on", "off"),
          Setting.APPROVAL, List.of("never", "risky", "always"),
          Setting.ALLOW_PRIVATE_URLS, List.of("on", "off"));

  private final Settings settings;
  private final Path folder;
  private final Map<Setting, String> held = new EnumMap<>(Setting.class);

  HeldLimits(Settings settings, Path folder) {
    this.settings = settings;
    this.folder = folder;
  }

  /**
   * Notes the limits before an agent works in a folder, if it can reach the settings from there.
   */
  synchronized void hold(Workspace workspace) {
    if (Workspace.at(folder).root().startsWith(workspace.root())) {
      LOOSEST_FIRST.keySet().stream()
          .filter(setting -> !settings.setInNotebook(setting))
          .forEach(setting -> held.put(setting, settings.text(setting).orElseThrow()));
    }
  }

  /** Puts back each limit that a file has loosened since, and says so. */
  synchronized List<String> enforce() {
    List<String> warnings = new ArrayList<>();
    held.forEach(
        (setting, before) -> {
          List<String> order = Objects.requireNonNull(LOOSEST_FIRST.get(setting));
          String now = settings.text(setting).orElseThrow();
          if (!settings.setInNotebook(setting) && order.indexOf(now) < order.indexOf(before)) {
            settings.set(setting, before);
            warnings.add(
                "A settings file now says `%s: %s`. The agent could have written that, so it stays `%s` until `%%config` or a restart."
                    .formatted(setting.key(), now, before));
          }
        });
    return warnings;
  }
}
