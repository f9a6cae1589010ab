package dev.iagent.session.settings;

import dev.iagent.session.settings.Layer.Assignment;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A file of settings that may be absent or edited at any time. It is parsed once per edit. */
final class SettingsFile {
  static final int MAX_BYTES = 1_000_000;

  /** The kinds of file. */
  enum Format {
    DOT_ENV,
    IAGENT_YAML,
    MINI_AGENT
  }

  private final Layer.Owner owner;

  private final Path file;
  private final String source;
  private final Format format;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private String parsedText = "";
  private List<Assignment> parsed = List.of();

  SettingsFile(
      Layer.Owner owner,
      Path file,
      String source,
      Format format,
      Map<String, String> environment,
      Secrets secrets) {
    this.owner = owner;
    this.file = file;
    this.source = source;
    this.format = format;
    this.environment = environment;
    this.secrets = secrets;
  }

  /** The format of a file that the user points to, whose name may be anything. */
  static Format formatOf(Path file) {
    Format yaml = MiniAgentConfig.recognises(read(file)) ? Format.MINI_AGENT : Format.IAGENT_YAML;
    return FileNames.name(file).matches("(?i)\\.env.*|.*\\.env") ? Format.DOT_ENV : yaml;
  }

  /** What the file says now. */
  Layer load() {
    var layer = new Layer(owner, source, Objects.requireNonNull(file.getParent()), secrets);
    layer.setFile(file);
    try {
      fill(layer, readIfOurs());
    } catch (IagentException e) {
      layer.markBroken(e);
      layer.doubtGuards(this::mayBeInUnreadable);
    }
    return layer;
  }

  /** Unlike other files, these may have stray bytes: a comment in GBK must not hide the keys. */
  static String read(Path file) {
    if (file.toFile().length() > MAX_BYTES) {
      throw new IagentException(file.getFileName() + " is over 1 MB.", "Shorten it.");
    }
    String text = TextFiles.decode(Io.get("read " + file, () -> Files.readAllBytes(file)));
    if (text.contains("\0")) {
      throw new IagentException(file.getFileName() + " is not UTF-8 text.", "Save it as UTF-8.");
    }
    return text;
  }

  /** Empty if there is no such file, or it is another program's. */
  private String readIfOurs() {
    try {
      // A Python virtual environment is often a folder named .env.
      String text = Files.isRegularFile(file) ? read(file) : "";
      return format != Format.MINI_AGENT || MiniAgentConfig.recognises(text) ? text : "";
    } catch (IagentException e) {
      // A config.yaml that Mini-Agent could not read either is some other program's.
      if (format == Format.MINI_AGENT) {
        return "";
      }
      throw e;
    }
  }

  private boolean mayBeInUnreadable(Guard guard) {
    try {
      // With its zero bytes left out, UTF-16 can be made out.
      return guard.isMeantIn(
          TextFiles.decode(TextFiles.bytes(file, source, MAX_BYTES)).replace("\0", ""));
    } catch (IagentException e) {
      return true;
    }
  }

  private void fill(Layer layer, String text) {
    try {
      List<Assignment> lines = parse(text);
      switch (format) {
        case DOT_ENV -> lines.forEach(layer::addVariable);
        case IAGENT_YAML -> lines.forEach(layer::addSettingOrVariable);
        case MINI_AGENT -> new MiniAgentConfig(lines).addTo(layer);
      }
    } catch (IagentException e) {

      layer.markBroken(e);
    }
    if (!layer.warnings().isEmpty()) {
      Credentials.learnFromBroken(text, secrets);
    }
    layer.doubtGuards(guard -> format != Format.MINI_AGENT && guard.isMeantIn(text));
  }

  // The text is compared, as a file's time and size can miss an edit.
  private List<Assignment> parse(String text) {
    if (!text.equals(parsedText)) {
      parsed = format == Format.DOT_ENV ? DotEnv.parse(text, environment) : FlatYaml.parse(text);
      parsedText = text;
    }
    return parsed;
  }
}
