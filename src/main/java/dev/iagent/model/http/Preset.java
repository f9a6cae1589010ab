package dev.iagent.model.http;

import dev.iagent.util.IagentException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A provider that can be chosen by name.
 *
 * @param keyVariable the environment variable that holds its key; null if it takes none
 */
public record Preset(
    String name, String defaultModel, @Nullable String keyVariable, boolean needsKey) {
  /** In the order in which their keys are looked for. */
  public static List<Preset> all() {
    return Vendor.ALL.stream().map(Preset::of).toList();
  }

  /** The provider whose own server is at an address. */
  public static Optional<Preset> at(String address) {
    try {
      return Vendor.at(BaseUrl.parse(address.contains("://") ? address : "http://" + address, ""))
          .map(Preset::of);
    } catch (IagentException e) {
      return Optional.empty();
    }
  }

  /** The provider whose address a variable such as OPENAI_BASE_URL changes. */
  public static Optional<Preset> redirectedBy(String variable) {
    return Vendor.ALL.stream()
        .filter(
            vendor ->
                vendor.urlVariable().equals(variable)
                    || vendor.hostVariable().equals(Optional.of(variable)))
        .findFirst()
        .map(Preset::of);
  }

  private static Preset of(Vendor vendor) {
    return new Preset(
        vendor.name(), vendor.defaultModel(), vendor.keyVariable(), !vendor.has(Quirk.KEYLESS));
  }
}
