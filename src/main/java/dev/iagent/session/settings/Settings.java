package dev.iagent.session.settings;

import dev.iagent.model.http.ModelOptions;
import dev.iagent.model.local.LocalName;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Language;
import dev.iagent.util.Lazy;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one kernel, as they now stand. No file is read until a value is wanted. */
public final class Settings {
  /**
   * A setting as {@code %config} shows it.
   *
   * @param shownValue never a secret; empty if it is not set
   * @param source "notebook", "environment", a file's name, "default" or "not set", in the user's
   *     language
   */
  public record Entry(Setting setting, String shownValue, String source) {}

  final Places places;
  private final Secrets secrets;
  private final Sources sources;
  private final Lazy<Language> ofLocale = new Lazy<>(() -> Language.ofLocale(environment()));

  // The notebook's layer, in which a setting goes by its variable.
  private final Map<String, String> typed = new HashMap<>();
  private List<Text> reported = List.of();
  private Sources.@Nullable Loaded loaded;

  public Settings(Path workingFolder, Map<String, String> environment, Secrets secrets) {
    this.places = new Places(workingFolder.toAbsolutePath(), Map.copyOf(environment));
    this.secrets = secrets;
    this.sources = new Sources(places, secrets);
  }

  /** The kernel's working folder, which is the notebook's. */
  public Path folder() {
    return places.folder();
  }

  /** The notebook as Jupyter names it, perhaps with its folder. Empty under other clients. */
  public String notebookName() {
    return environment().getOrDefault("JPY_SESSION_NAME", "");
  }

  /** The notebook's file, if Jupyter has named it; else its folder. */
  public Path notebook() {
    return file(notebookName().replaceFirst("(?s).*[/\\\\]", ""));
  }

  /** A file that the user names: from the working folder, or from {@code ~}. */
  public Path file(String name) {
    return places.named(name);
  }

  public Map<String, String> environment() {
    return places.environment();
  }

  /** The keys that these settings hold, and any others that have been learnt. */
  public Secrets secrets() {
    return secrets;
  }

  public TrustStore trustStore() {
    return sources.trust;
  }

  /** Marks the list that is now named as one that a command line or a program has given. */
  public void vouchForMcpConfig() {
    trustStore().vouchFor(mcpConfig());
  }

  /** A key for caches. It stays equal for as long as no setting or variable has changed. */
  public Object edition() {
    return loaded();
  }

  /** What the folder's files ask for, and have not been given. */
  public List<Claim> withheld() {
    return loaded().withheld();
  }

  /** Throws if the folder asks for a value, and nobody has said yes or no to it. */
  public void requireAnswers() {
    trustStore().requireAnswers(withheld(), secrets);
  }

  /** The same, and also if a fault in some file may have dropped a guard. */
  public void requireGuards() {
    requireAnswers();
    current().requireGuardsAreCertain();
  }

  /** Picks up edits to the files, and returns the warnings that are new since the last call. */
  public synchronized List<Text> refresh() {
    reload();
    Set<Text> before = Set.copyOf(reported);
    reported = current().layers().stream().flatMap(layer -> layer.warnings.stream()).toList();
    return reported.stream().distinct().filter(warning -> !before.contains(warning)).toList();
  }

  /** Reads one more file, which comes after the environment and before all other files. */
  public synchronized void addFile(Path file) {
    sources.addFirst(file.toAbsolutePath());
    reload();
  }

  /** Throws if {@link #set} would refuse the value. */
  public static void check(Setting setting, String value) {
    setting.parse(value);
  }

  /** Sets a value in the notebook's layer. */
  public synchronized void set(Setting setting, String value) {
    typed.put(setting.variable(), setting.parse(value));
    reload();
  }

  public synchronized void unset(Setting setting) {
    typed.remove(setting.variable());
    reload();
  }

  public synchronized boolean setInNotebook(Setting setting) {
    return typed.containsKey(setting.variable());
  }

  /** Keeps a vendor's key until the kernel ends. */
  public synchronized void setVariable(String name, String value) {
    typed.put(name, learnKey(value));
    reload();
  }

  /** Keeps a vendor's key in the user's own file, and returns that file. */
  public synchronized Path saveForUser(String variableName, String value) {
    Path file = usersHome().resolve(Sources.YAML_NAME);
    UserFile.save(file, variableName, learnKey(value));
    reload();
    return file;
  }

  public Optional<String> text(Setting setting) {
    return current().inEffect(setting);
  }

  public boolean isOn(Setting setting) {
    return text(setting).equals(Optional.of("on"));
  }

  /** A setting whose choices are the constants of an enum, and which has a default. */
  public <E extends Enum<E>> E choice(Setting setting, Class<E> type) {
    return Enum.valueOf(type, text(setting).orElseThrow().toUpperCase(Locale.ROOT));
  }

  public OptionalInt integer(Setting setting) {
    return text(setting).stream().mapToInt(Integer::parseInt).findFirst();
  }

  /** A variable that is not a setting, such as OPENAI_API_KEY, from the first layer that has it. */
  public Optional<String> variable(String name) {
    return current().variable(name);
  }

  public List<Entry> entries() {
    return Stream.of(Setting.values()).map(this::entry).toList();
  }

  /** Never throws, since a failure to read the settings must itself be told. */
  public Language language() {
    try {
      return text(Setting.LANGUAGE).isEmpty()
          ? ofLocale.get()
          : choice(Setting.LANGUAGE, Language.class);
    } catch (IagentException | InvalidPathException e) {
      return ofLocale.get();
    }
  }

  /** The port to serve on. A bad value is an error, lest the server appear on another port. */
  public int port() {
    current().requireNotRefused(Setting.PORT);
    return integer(Setting.PORT).orElseThrow();
  }

  public Path home() {
    return places.home(current());
  }

  /** The user's home, wherever a folder has moved {@code home} to. */
  public Path usersHome() {
    return loaded().usersHome();
  }

  /** The file that lists MCP servers. It need not exist. */
  public Path mcpConfig() {
    return file(text(Setting.MCP_CONFIG).orElseThrow());
  }

  /** The files that may hold keys. They need not exist. */
  public List<Path> files() {
    Stream<Path> read = current().layers().stream().flatMap(layer -> layer.file.stream());
    return Stream.concat(read, Stream.of(mcpConfig())).toList();
  }

  /** The names in the folder's .env, which code can load for itself. */
  public List<String> namesInDotEnv() {
    return current().layers().stream()
        .filter(layer -> layer.file.filter(file -> file.endsWith(".env")).isPresent())
        .flatMap(layer -> layer.values().keySet().stream())
        .filter(
            name -> variable(name).filter(value -> !Credentials.isPlaceholder(value)).isPresent())
        .toList();
  }

  /** The variables that share_keys names, and that are set. */
  public Map<String, String> sharedKeys() {
    Map<String, String> shared = new TreeMap<>();
    for (String name : text(Setting.SHARE_KEYS).orElse("").split("[,\\s]+", -1)) {
      variable(name.toUpperCase(Locale.ROOT)).ifPresent(value -> shared.put(name, value));
    }
    shared.values().forEach(secrets::add);
    return shared;
  }

  /** The user's instructions, from the first layer that gives them or names their file. */
  public Optional<String> systemPrompt() {
    for (Layer layer : current().layers()) {
      if (layer.has(Setting.SYSTEM_PROMPT)) {
        return layer.value(Setting.SYSTEM_PROMPT);
      }
      Optional<String> path = layer.value(Setting.SYSTEM_PROMPT_PATH);
      if (path.isPresent()) {
        return Optional.of(LayerReader.textOf(places.namedBy(layer, path.get())).strip());
      }
    }
    return Optional.empty();
  }

  /** The model to use, and how. Throws if a file or value that may choose it is broken. */
  public ModelOptions modelOptions() {
    return current().modelOptions(this::variable);
  }

  /** The options that would apply if the notebook chose {@code model}. */
  public synchronized ModelOptions modelOptions(String model) {
    Map<String, String> chosen = new HashMap<>(typed);
    chosen.put(Setting.MODEL.variable(), Setting.MODEL.parse(model));
    if (LocalName.of(model).isPresent()) {
      chosen.remove(Setting.BASE_URL.variable());
    }
    List<Layer> layers = new ArrayList<>(current().layers());
    layers.set(0, notebookLayer(chosen));
    return new Precedence(layers).modelOptions(this::variable);
  }

  Precedence current() {
    return loaded().precedence();
  }

  private synchronized Sources.Loaded loaded() {
    return loaded == null ? reload() : loaded;
  }

  private Sources.Loaded reload() {
    loaded = null; // If reading fails, the old values must not stand.
    loaded = sources.load(notebookLayer(typed));
    return loaded;
  }

  private Layer notebookLayer(Map<String, String> variables) {
    return Layer.of(Text.of("notebook"), variables, folder(), secrets);
  }

  private String learnKey(String given) {
    String key = Setting.API_KEY.parse(given);
    secrets.add(key);
    return key;
  }

  private Entry entry(Setting setting) {
    String value = text(setting).orElse("");
    String shown = setting.isSecret() && !value.isEmpty() ? Secrets.MASK : value;
    Text otherwise = Text.of(value.isEmpty() ? "not set" : "default");
    Text source = current().winner(setting).map(layer -> layer.source).orElse(otherwise);
    return new Entry(setting, secrets.mask(Credentials.maskInUrls(shown)), language().say(source));
  }
}
