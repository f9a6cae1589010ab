package dev.iagent.session.settings;

import dev.iagent.session.settings.Layer.Owner;
import dev.iagent.session.settings.LayerReader.Format;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The places that settings come from, in their order. */
final class Sources {
  static final String YAML_NAME = "iagent.yaml";

  /**
   * The layers as the files now give them.
   *
   * @param precedence starts with the notebook, and ends with the user's own file
   * @param withheld what the folder asks for, and has not been given
   */
  record Loaded(Precedence precedence, List<Claim> withheld, Path usersHome) {}

  final TrustStore trust;
  private final Places places;
  private final Layer environment;
  private final LayerReader reader;
  private final List<Supplier<Layer>> given = new ArrayList<>();

  Sources(Places places, Secrets secrets) {
    this.places = places;
    reader = new LayerReader(places.environment(), secrets);
    environment = Layer.of(Text.of("environment"), places.environment(), places.folder(), secrets);
    trust = new TrustStore(places.home(new Precedence(List.of(environment))), places);
  }

  /** Adds a file that the user points to, whose name may be anything. */
  void addFirst(Path file) {
    Format format = Format.of(file);
    given.add(0, () -> reader.read(Owner.USER, file, FileNames.name(file), format));
  }

  Loaded load(Layer notebook) {
    List<Layer> layers = new ArrayList<>(List.of(notebook, environment));
    given.forEach(file -> layers.add(file.get()));
    var above = new Precedence(List.copyOf(layers));
    Layer own = inHome(Owner.USER, places.home(above));
    var values = new FolderValues(places, above, own, trust);
    List<Layer> ofFolder =
        List.of(
            nearby(".env", Format.DOT_ENV),
            nearby(YAML_NAME, Format.IAGENT_YAML),
            nearby("config.yaml", Format.MINI_AGENT));
    List<Claim> withheld = values.withholdFrom(ofFolder);
    layers.addAll(ofFolder);
    Path home = places.home(new Precedence(layers));
    if (!home.equals(own.folder)) {
      Layer moved = inHome(Owner.FOLDER, home);
      withheld.addAll(values.withholdFrom(List.of(moved)));
      layers.add(moved);
    }
    layers.add(own);
    return new Loaded(new Precedence(layers), withheld, own.folder);
  }

  private Layer nearby(String name, Format format) {
    return reader.read(Owner.FOLDER, places.folder().resolve(name), name, format);
  }

  private Layer inHome(Owner owner, Path home) {
    Path file = home.resolve(YAML_NAME);
    return reader.read(owner, file, file.toString(), Format.IAGENT_YAML);
  }
}
