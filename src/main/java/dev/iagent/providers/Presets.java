package dev.iagent.providers;

import java.util.List;

/** The providers that iagent knows by name. */
public final class Presets {
  private Presets() {}

  /** In the order in which their keys are looked for. */
  public static List<Preset> all() {
    return Vendor.ALL.stream()
        .map(v -> new Preset(v.name(), v.defaultModel(), v.keyVariable(), !v.has(Quirk.KEYLESS)))
        .toList();
  }
}
