package dev.iagent.session.settings;

import dev.iagent.model.http.Preset;
import dev.iagent.util.Credentials;
import dev.iagent.util.Hashes;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Withholds the values in a folder's files that need consent and lack it. Those are an address, a
 * proxy, a certificate, a program, a looser guard, and a path outside the folder.
 *
 * @param above the user's layers that win over the folder's
 * @param own the user's file, which yields to them
 */
record FolderValues(Places places, Precedence above, Layer own, TrustStore trust) {
  private static final Set<String> ADDRESSES =
      Set.of(
          "base_url",
          "search_base_url",
          "wikipedia_base_url",
          "OLLAMA_HOST",
          "SEARXNG_URL",
          "HF_ENDPOINT",
          "GITHUB_SERVER_URL",
          "CONDA_CHANNEL_ALIAS",
          "HTTP_PROXY",
          "HTTPS_PROXY",
          "ALL_PROXY");
  private static final Set<String> PATHS =
      Set.of("system_prompt_path", "mcp_config", "XDG_CACHE_HOME");
  // A collector's key chooses whose account the runs go to.
  private static final Set<String> UNLESS_USERS_OWN =
      Set.of(
          "python",
          "share_keys",
          "otlp_endpoint",
          "otlp_headers",
          "SSL_CERT_FILE",
          "REQUESTS_CA_BUNDLE");

  /** Returns the claims that are not allowed, but for those that the user's layers override. */
  List<Claim> withholdFrom(List<Layer> layers) {
    List<Claim> waiting = new ArrayList<>();
    for (Layer layer : layers) {
      for (Map.Entry<String, String> given : layer.values().entrySet()) {
        String name = given.getKey();
        // The user's variable always wins. Their setting may not, if it is for another model.
        if (above.variable(name).isPresent() || !needsYes(layer, name, given.getValue())) {
          continue;
        }
        Claim claim = claim(layer, name, given.getValue());
        if (!trust.allows(claim)) {
          boolean overridden = setting(name).flatMap(above::winner).isPresent();
          layer.withhold(name);
          layers.forEach(each -> writtenFor(name, overridden).forEach(each::withhold));
          if (!overridden) {
            waiting.add(claim);
          }
        }
      }
    }
    return waiting;
  }

  private boolean needsYes(Layer layer, String name, String value) {
    if (users().anyMatch(users -> value.equals(users.values().get(name)))) {
      return false;
    }
    Optional<Guard> guard = setting(name).flatMap(Guard::of);
    if (guard.isPresent()) {
      return usual(guard.get().setting)
          .filter(usual -> guard.get().isLooser(value, usual))
          .isPresent();
    }
    return switch (name) {
      case "home" -> !places.namedBy(layer, value).equals(own.folder);
      case "serve_token" -> own.has(Setting.SERVE_TOKEN);
      default ->
          UNLESS_USERS_OWN.contains(name)
              || (isAddress(name) && !isPresets(name, value))
              || (PATHS.contains(name) && !places.holds(places.namedBy(layer, value)));
    };
  }

  /**
   * Whether this is a provider's own address, and would not be sent the user's key for another
   * provider.
   */
  private boolean isPresets(String name, String address) {
    Optional<Preset> owner = Preset.at(address);
    Optional<Preset> redirected = Preset.redirectedBy(name);
    return owner.isPresent()
        && (name.equals("base_url")
            || redirected.equals(owner)
            || redirected
                .map(Preset::keyVariable)
                .filter(key -> users().noneMatch(users -> users.variable(key).isPresent()))
                .isPresent());
  }

  /**
   * The settings to withhold along with an address, so that its key and model do not go to another
   * server.
   */
  private static List<String> writtenFor(String name, boolean overridden) {
    if (name.equals("base_url")) {
      return overridden
          ? List.of("api_key", "headers", "protocol")
          : List.of("api_key", "headers", "protocol", "model");
    }
    return Preset.redirectedBy(name)
        .map(Preset::keyVariable)
        .map(key -> List.of(key, "api_key", "model"))
        .orElse(List.of());
  }

  private Claim claim(Layer layer, String name, String value) {
    String content = (isAddress(name) ? "address" : name) + "\n" + value;
    Path file = layer.file.orElseThrow();
    List<Path> files = new ArrayList<>(List.of(file));
    // Version 1 tied a yes to an agent's edit to the file, and to the name as it was written.
    List<String> inVersion1 = new ArrayList<>();
    for (String written : List.of(name, setting(name).map(Setting::variable).orElse(name))) {
      inVersion1.add(file + "\n" + written + "\n" + Hashes.sha256(value));
    }
    boolean isProgram = name.equals("python");
    if (isProgram || PATHS.contains(name)) {
      Path named = places.namedBy(layer, value);
      inVersion1.add(content);
      content += "\n" + Workspace.real(named);
      if (isProgram && places.holds(named) && Files.isRegularFile(named)) {
        files.add(named);
        content += "\n" + Io.get(Text.of("read {0}", named), () -> Hashes.sha256(named));
      }
    }
    return new Claim(wish(layer.source, name, value), content, inVersion1, files, isProgram);
  }

  private Text wish(Text source, String name, String value) {
    if (setting(name).filter(Setting::isSecret).isPresent()) {
      return Text.of("{0} sets another {1} than yours.", source, name);
    }
    String shown = Credentials.shown(name, value);
    return setting(name)
        .flatMap(this::usual)
        .map(usual -> Text.of("{0} sets {1} to {2}, in place of {3}.", source, name, shown, usual))
        .orElse(Text.of("{0} sets {1} to {2}.", source, name, shown));
  }

  private static boolean isAddress(String name) {
    return ADDRESSES.contains(name)
        || (name.endsWith("_BASE_URL") && Preset.redirectedBy(name).isPresent());
  }

  private Optional<String> usual(Setting setting) {
    return own.value(setting).or(setting::defaultValue);
  }

  private Stream<Layer> users() {
    return Stream.concat(above.layers().stream(), Stream.of(own));
  }

  /** A variable such as HOME is not the setting of that name. */
  private static Optional<Setting> setting(String name) {
    return Setting.find(name).filter(setting -> setting.key().equals(name));
  }
}
