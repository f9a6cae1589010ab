package dev.iagent.session.settings;

import dev.iagent.session.settings.Layer.Assignment;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileNames;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads files of settings, which may be absent or edited at any time. */
final class LayerReader {
  private static final int MAX_BYTES = 1_000_000;

  /** The kinds of file. */
  enum Format {
    DOT_ENV,
    IAGENT_YAML,
    MINI_AGENT;

    static Format of(Path file) {
      Format yaml = MiniAgentConfig.recognises(textOf(file)) ? MINI_AGENT : IAGENT_YAML;
      return FileNames.name(file).matches("(?i)\\.env.*|.*\\.env") ? DOT_ENV : yaml;
    }
  }

  private record Parsed(String text, List<Assignment> lines) {}

  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Map<Path, Parsed> parsed = new HashMap<>();

  LayerReader(Map<String, String> environment, Secrets secrets) {
    this.environment = environment;
    this.secrets = secrets;
  }

  /** What a file says now. */
  Layer read(Layer.Owner owner, Path file, String name, Format format) {
    var layer = new Layer(owner, Text.verbatim(name), file, file.resolveSibling(""), secrets);
    try {
      // A Python virtual environment is often a folder named .env.
      String text = Files.isRegularFile(file) ? textOf(file) : "";
      if (!text.isEmpty() && (format != Format.MINI_AGENT || MiniAgentConfig.recognises(text))) {
        fill(layer, file, format, text);
      }
    } catch (IagentException e) {
      // A config.yaml that Mini-Agent could not read either is some other program's.
      if (format != Format.MINI_AGENT) {
        layer.markBroken(0, e);
        layer.doubtGuards(guard -> mayBeInUnreadable(guard, file));
      }
    }
    return layer;
  }

  /** Unlike other files, these may have stray bytes: a comment in GBK must not hide the keys. */
  static String textOf(Path file) {
    if (file.toFile().length() > MAX_BYTES) {
      throw new IagentException("{0} is over 1 MB.", "Shorten it.", file.getFileName());
    }
    String text =
        TextFiles.decode(Io.get(Text.of("read {0}", file), () -> Files.readAllBytes(file)));
    if (text.contains("\0")) {
      throw new IagentException("{0} is not UTF-8 text.", "Save it as UTF-8.", file.getFileName());
    }
    return text;
  }

  private static boolean mayBeInUnreadable(Guard guard, Path file) {
    try {
      // With its zero bytes left out, UTF-16 can be made out.
      return guard.isMeantIn(TextFiles.readLoosely(file, "", MAX_BYTES).replace("\0", ""));
    } catch (IagentException e) {
      return true;
    }
  }

  private void fill(Layer layer, Path file, Format format, String text) {
    try {
      List<Assignment> lines = parse(file, format, text);
      switch (format) {
        case DOT_ENV -> lines.forEach(layer::addVariable);
        case IAGENT_YAML -> lines.forEach(layer::addSettingOrVariable);
        case MINI_AGENT -> new MiniAgentConfig(lines).addTo(layer);
      }
    } catch (IagentException e) {
      layer.markBroken(0, e);
    }
    if (!layer.warnings.isEmpty()) {
      Credentials.learnFromBroken(text, secrets);
      layer.doubtGuards(guard -> format != Format.MINI_AGENT && guard.isMeantIn(text));
    }
  }

  // Once for each edit. The text is compared, as a file's time and size can miss one.
  private List<Assignment> parse(Path file, Format format, String text) {
    Parsed last = parsed.get(file);
    if (last == null || !last.text().equals(text)) {
      boolean isYaml = format != Format.DOT_ENV;
      last = new Parsed(text, isYaml ? FlatYaml.parse(text) : DotEnv.parse(text, environment));
      parsed.put(file, last);
    }
    return last.lines();
  }
}
