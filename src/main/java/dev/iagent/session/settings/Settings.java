package dev.iagent.session.settings;

import dev.iagent.model.http.ModelOptions;
import dev.iagent.model.http.ModelOptions.ExtraHeaders;
import dev.iagent.model.local.LocalName;
import dev.iagent.session.settings.Layer.Assignment;
import dev.iagent.session.settings.SettingsFiles.UserFile;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Language;
import dev.iagent.util.Lazy;
import dev.iagent.util.Secrets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of one kernel. No file is read until a value is wanted. */
public final class Settings {
  private final Lazy<Language> ofLocale = new Lazy<>(() -> Language.ofLocale(environment()));

  /**
   * A setting as {@code %config} shows it.
   *
   * @param shownValue never a secret; empty if it is not set
   * @param source "notebook", "environment", a file's name, "default" or "not set"
   */
  public record Entry(Setting setting, String shownValue, String source) {}

  private final Path workingFolder;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Layer environmentLayer;
  private final TrustStore trust;

  private final SettingsFiles files;
  private final Map<Setting, String> notebook = new EnumMap<>(Setting.class);
  private final Map<String, String> typedVariables = new HashMap<>();
  private Set<String> reported = Set.of();
  private SettingsFiles.@Nullable Loaded loaded;
  private @Nullable Path vouchedList;

  public Settings(Path workingFolder, Map<String, String> environment, Secrets secrets) {
    this.workingFolder = workingFolder.toAbsolutePath();
    this.environment = Map.copyOf(environment);
    this.secrets = secrets;
    environmentLayer = new Layer(Layer.Owner.USER, "environment", this.workingFolder, secrets);
    new TreeMap<>(environment)
        .forEach((name, value) -> environmentLayer.addVariable(new Assignment(name, value, 0)));
    trust =
        new TrustStore(
            home(new Precedence(List.of(environmentLayer))), this.workingFolder, environment);
    files = new SettingsFiles(this.workingFolder, this.environment, secrets, trust);
  }

  /** The kernel's working folder, which is the notebook's. */
  public Path folder() {
    return workingFolder;
  }

  /** The notebook's file, if Jupyter has named it; else its folder. */
  public Path notebook() {
    return file(environment.getOrDefault("JPY_SESSION_NAME", "").replaceFirst("(?s).*[/\\\\]", ""));
  }

  public Map<String, String> environment() {
    return environment;
  }

  /** The keys that these settings hold, and any others that have been learnt. */
  public Secrets secrets() {
    return secrets;
  }

  /** Equals an earlier one only while no setting or variable may have changed. */
  public Object edition() {
    return loaded();
  }

  public TrustStore trustStore() {
    return trust;
  }

  /** What the folder's files ask for, and have not been given. */
  public List<Claim> withheld() {
    return loaded().withheld();
  }

  /** The user's home, wherever a folder has moved {@code home} to. */
  public Path usersHome() {
    List<Layer> layers = current().layers();
    return layers.get(layers.size() - 1).folder();
  }

  /** The folder's file that gives a variable its value, if one does. */
  public Optional<Path> foldersFileOf(String variable) {
    return current()
        .holderOf(variable)
        .filter(layer -> layer.owner() == Layer.Owner.FOLDER)
        .flatMap(Layer::file);
  }

  /** Whether the user's own file, or their environment, names the list of MCP servers. */
  public boolean isMcpConfigUsers() {
    return !setInNotebook(Setting.MCP_CONFIG)
        && current()
            .winner(Setting.MCP_CONFIG)
            .filter(layer -> layer.owner() == Layer.Owner.USER)
            .isPresent();
  }

  /** Marks the list that is now named as one that a command line or a program has given. */
  public synchronized void vouchForMcpConfig() {
    vouchedList = mcpConfig();
  }

  public synchronized boolean isVouchedFor(Path list) {
    return list.equals(vouchedList);
  }

  /** Throws if the folder asks for a value, and nobody has said yes or no to it. */
  public void requireAnswers() {
    List<String> open =
        withheld().stream()
            .filter(claim -> !claim.isProgram() && trust.answerTo(claim) == TrustStore.Answer.NONE)
            .map(claim -> claim.shown(secrets).replace("`", ""))
            .toList();
    if (!open.isEmpty()) {
      throw new IagentException(
          String.join(" ", open) + " That needs a yes, and nobody has given one.", Claim.REMEDY);
    }
  }

  /** The same, and also if a fault in some file may have dropped a guard. */
  public void requireGuards() {
    requireAnswers();
    for (Guard guard : Guard.values()) {
      Optional<IagentException> doubt = current().doubtAbout(guard);
      if (doubt.isPresent()) {
        throw new IagentException(
            doubt.get().getMessage(),
            "No task runs until that is mended, since it may be meant to set "
                + guard.setting.key()
                + ".");
      }
    }
  }

  /** Reads one more file, which comes after the environment and before all other files. */
  public synchronized void addFile(Path file) {
    files.addFirst(file.toAbsolutePath());
    reload();
  }

  /** Picks up edits to the files, and returns the warnings that are new since the last call. */
  public synchronized List<String> refresh() {
    loaded = null;
    Set<String> before = reported;
    reported = new LinkedHashSet<>();
    current().layers().forEach(layer -> reported.addAll(layer.warnings()));
    return reported.stream().filter(warning -> !before.contains(warning)).toList();
  }

  /** A guard that is in doubt has its strictest value. */
  public Optional<String> text(Setting setting) {
    Precedence from = current();
    return Guard.of(setting)
        .filter(guard -> from.doubtAbout(guard).isPresent())
        .map(Guard::strictest)
        .or(() -> from.value(setting))
        .or(setting::defaultValue);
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

  /** Throws if {@link #set} would refuse the value. */
  public static void check(Setting setting, String value) {
    setting.parse(value);
  }

  /** Sets a value in the notebook's layer. */
  public synchronized void set(Setting setting, String value) {
    notebook.put(setting, setting.parse(value));
    reload();
  }

  public synchronized void unset(Setting setting) {
    notebook.remove(setting);
    reload();
  }

  public synchronized boolean setInNotebook(Setting setting) {
    return notebook.containsKey(setting);
  }

  /** Keeps a vendor's key until the kernel ends. */
  public synchronized void setVariable(String name, String value) {
    typedVariables.put(name, learnKey(value));
    reload();
  }

  /** Keeps a vendor's key in the user's own file, and returns that file. */
  public synchronized Path saveForUser(String variableName, String value) {
    Path file = usersHome().resolve(SettingsFiles.YAML_NAME);
    UserFile.save(file, variableName, learnKey(value));
    reload();
    return file;
  }

  /** A variable that is not a setting, such as OPENAI_API_KEY, from the first layer that has it. */
  public Optional<String> variable(String name) {
    return current().variable(name);
  }

  /** The files that may hold keys. They need not exist. */
  public List<Path> files() {
    return Stream.concat(
            current().layers().stream().flatMap(layer -> layer.file().stream()),
            Stream.of(mcpConfig()))
        .toList();
  }

  /** The variables that share_keys names, and that are set. */
  public Map<String, String> sharedKeys() {
    Map<String, String> shared = new TreeMap<>();
    for (String name :
        text(Setting.SHARE_KEYS).stream()
            .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
            .toList()) {
      variable(name.toUpperCase(Locale.ROOT)).ifPresent(value -> shared.put(name, value));
    }
    shared.values().forEach(secrets::add);
    return shared;
  }

  public List<Entry> entries() {
    return Arrays.stream(Setting.values()).map(this::entry).toList();
  }

  /** The user's instructions, from the first layer that gives them or names their file. */
  public Optional<String> systemPrompt() {
    return current().layers().stream()
        .filter(layer -> layer.has(Setting.SYSTEM_PROMPT) || layer.has(Setting.SYSTEM_PROMPT_PATH))
        .findFirst()
        .flatMap(layer -> layer.value(Setting.SYSTEM_PROMPT).or(() -> promptFile(layer)));
  }

  /** The port to serve on. A bad value is an error, lest the server appear on another port. */
  public int port() {
    current().requireNotRefused(Setting.PORT);
    return integer(Setting.PORT).orElseThrow();
  }

  /** The file that lists MCP servers. It need not exist. */
  public Path mcpConfig() {
    return file(text(Setting.MCP_CONFIG).orElseThrow());
  }

  /** A file that the user names: from the working folder, or from {@code ~}. */
  public Path file(String name) {
    try {
      return resolve(workingFolder, name);
    } catch (InvalidPathException e) {
      throw new IagentException(
          "That is not a valid path: " + e.getReason() + ".", "Choose another name.");
    }
  }

  public Path home() {
    return home(current());
  }

  /**
   * The model to use, and how.
   *
   * @throws IagentException if a file or value that may choose the model is broken
   */
  public ModelOptions modelOptions() {
    return modelOptions(current());
  }

  /** The same, had the notebook chosen {@code model}. */
  public synchronized ModelOptions modelOptions(String model) {
    Map<Setting, String> chosen = new EnumMap<>(notebook);
    chosen.put(Setting.MODEL, Setting.MODEL.parse(model));
    if (LocalName.of(model).isPresent()) {
      chosen.remove(Setting.BASE_URL);
    }
    List<Layer> layers = new ArrayList<>(current().layers());
    layers.set(0, notebookLayer(chosen));
    return modelOptions(new Precedence(layers));
  }

  private ModelOptions modelOptions(Precedence from) {
    from.requireModelIsCertain();
    return new ModelOptions(
        from.value(Setting.MODEL).orElse(null),
        from.value(Setting.BASE_URL).orElse(null),
        from.value(Setting.API_KEY).orElse(null),
        from.value(Setting.PROTOCOL).orElse(null),
        from.value(Setting.TEMPERATURE).map(Double::valueOf).orElse(null),
        from.value(Setting.MAX_TOKENS).map(Integer::valueOf).orElse(null),
        from.value(Setting.THINKING).orElse(null),
        from.value(Setting.CONTEXT_WINDOW).map(Integer::valueOf).orElse(null),
        this::variable,
        from.value(Setting.HEADERS).map(ExtraHeaders::parse).orElse(Map.of()));
  }

  private Precedence current() {
    return loaded().precedence();
  }

  private synchronized SettingsFiles.Loaded loaded() {
    return loaded == null ? reload() : loaded;
  }

  private SettingsFiles.Loaded reload() {
    loaded =
        files.load(
            List.of(notebookLayer(notebook), environmentLayer),
            this::home,
            (layer, path) -> resolve(layer.folder(), path));
    return loaded;
  }

  private Layer notebookLayer(Map<Setting, String> values) {
    var layer = new Layer(Layer.Owner.USER, "notebook", workingFolder, secrets);
    values.forEach((key, value) -> layer.addVariable(new Assignment(key.variable(), value, 0)));
    typedVariables.forEach((name, value) -> layer.addVariable(new Assignment(name, value, 0)));
    return layer;
  }

  private String learnKey(String typed) {
    String key = Setting.API_KEY.parse(typed);
    secrets.add(key);
    return key;
  }

  private Entry entry(Setting setting) {
    String shown =
        text(setting)
            .map(value -> setting.isSecret() ? Secrets.MASK : Credentials.maskInUrls(value))
            .orElse("");
    String otherwise = shown.isEmpty() ? "not set" : "default";
    String source = current().winner(setting).map(Layer::source).orElse(otherwise);
    return new Entry(setting, secrets.mask(shown), source);
  }

  private Optional<String> promptFile(Layer layer) {
    return layer
        .value(Setting.SYSTEM_PROMPT_PATH)
        .map(path -> SettingsFile.read(resolve(layer.folder(), path)))
        .map(String::strip);
  }

  private Path home(Precedence precedence) {
    return resolve(
        precedence.winner(Setting.HOME).map(Layer::folder).orElse(workingFolder),
        precedence.value(Setting.HOME).or(Setting.HOME::defaultValue).orElseThrow());
  }

  private Path resolve(Path folder, String path) {
    boolean inUserFolder = path.matches("~([/\\\\].*)?");
    return folder.resolve(inUserFolder ? userFolder() + path.substring(1) : path).normalize();
  }

  private String userFolder() {
    return Stream.of("HOME", "USERPROFILE")
        .map(name -> environment.getOrDefault(name, ""))
        .filter(folder -> !folder.isBlank())
        .findFirst()
        .orElse(System.getProperty("user.home"));
  }

  public Language language() {
    return text(Setting.LANGUAGE)
        .map(code -> Language.valueOf(code.toUpperCase(Locale.ROOT)))
        .orElseGet(ofLocale);
  }
}
