package dev.iagent.session.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.session.settings.SettingsFile.Format;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that settings are looked for in. */
final class SettingsFiles {
  static final String YAML_NAME = "iagent.yaml";

  /**
   * The layers as the files now give them.
   *
   * @param precedence ends with the user's own file
   * @param withheld what the folder asks for, and has not been given
   */
  record Loaded(Precedence precedence, List<Claim> withheld) {}

  private final Path folder;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final TrustStore trust;
  private final List<SettingsFile> given = new ArrayList<>();
  private final List<SettingsFile> nearby = new ArrayList<>();
  private final Map<List<?>, SettingsFile> inHomes = new HashMap<>();

  SettingsFiles(Path folder, Map<String, String> environment, Secrets secrets, TrustStore trust) {
    this.folder = folder;
    this.environment = environment;
    this.secrets = secrets;
    this.trust = trust;
    nearby.add(open(Layer.Owner.FOLDER, folder.resolve(".env"), ".env", Format.DOT_ENV));
    nearby.add(open(Layer.Owner.FOLDER, folder.resolve(YAML_NAME), YAML_NAME, Format.IAGENT_YAML));
    nearby.add(
        open(Layer.Owner.FOLDER, folder.resolve("config.yaml"), "config.yaml", Format.MINI_AGENT));
  }

  void addFirst(Path file) {
    given.add(0, open(Layer.Owner.USER, file, FileNames.name(file), SettingsFile.formatOf(file)));
  }

  Loaded load(
      List<Layer> typed, Function<Precedence, Path> homeOf, BiFunction<Layer, String, Path> paths) {
    List<Layer> layers = new ArrayList<>(typed);
    given.forEach(file -> layers.add(file.load()));
    var above = new Precedence(List.copyOf(layers));
    Layer own = inHome(Layer.Owner.USER, homeOf.apply(above));
    var values = new FolderValues(folder, above, own, trust, paths);

    List<Layer> ofFolder = nearby.stream().map(SettingsFile::load).toList();
    List<Claim> withheld = new ArrayList<>(values.withholdFrom(ofFolder));
    layers.addAll(ofFolder);
    Path home = homeOf.apply(new Precedence(layers));
    if (!home.equals(own.folder())) {
      Layer moved = inHome(Layer.Owner.FOLDER, home);
      withheld.addAll(values.withholdFrom(List.of(moved)));
      layers.add(moved);
    }
    layers.add(own);
    return new Loaded(new Precedence(layers), withheld);
  }

  private Layer inHome(Layer.Owner owner, Path home) {
    Path file = home.resolve(YAML_NAME);
    return inHomes
        .computeIfAbsent(
            List.of(owner, file), any -> open(owner, file, file.toString(), Format.IAGENT_YAML))
        .load();
  }

  private SettingsFile open(Layer.Owner owner, Path file, String name, Format format) {
    return new SettingsFile(owner, file, name, format, environment, secrets);
  }

  /** Edits one line of the user's {@code iagent.yaml}, and leaves the others as they were. */
  static final class UserFile {
    private UserFile() {}

    static void save(Path file, String name, String value) {
      try {

        String text = withLine(Files.exists(file) ? Files.readString(file) : "", name, value);
        requireReadable(file, text);
        AtomicFiles.writePrivately(file, text.getBytes(UTF_8));
      } catch (IOException e) {
        throw IagentException.couldNot("save " + name + " in " + file, e);
      }
    }

    private static String withLine(String text, String name, String value) {
      String line = name + ": '" + value.replace("'", "''") + "'";
      Matcher old =
          Pattern.compile("(?m)^(\uFEFF?)" + Pattern.quote(name) + "\\h*:.*?(\\h+#.*)?$")
              .matcher(text);
      if (old.find()) {
        return old.replaceAll("$1" + Matcher.quoteReplacement(line) + "$2");
      }
      String newline = text.contains("\r\n") ? "\r\n" : "\n";
      return text + (text.isEmpty() || text.endsWith("\n") ? "" : newline) + line + newline;
    }

    private static void requireReadable(Path file, String text) {
      try {
        FlatYaml.parse(Texts.withoutBom(text));
      } catch (IagentException e) {
        throw new IagentException("Nothing was saved in " + file + ". " + e.problem(), e.remedy());
      }
    }
  }
}
