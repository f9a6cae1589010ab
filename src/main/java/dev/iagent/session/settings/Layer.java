package dev.iagent.session.settings;

import dev.iagent.model.http.ModelOptions.ExtraHeaders;
import dev.iagent.util.Credentials;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one source of settings says: its good values, and what is wrong with the rest. */
final class Layer {
  private static final Pattern VENDOR_VARIABLE = Pattern.compile("(?i)\\w+_(API_KEY|BASE_URL)");

  /** Who wrote a layer. */
  enum Owner {
    /** Typed, given in the environment or on the command line, or kept in the user's own home. */
    USER,
    /** A file beside the notebook, which a stranger may have made. */
    FOLDER
  }

  final Owner owner;
  final Text source;
  final Optional<Path> file;
  final Path folder;
  final List<Text> warnings = new ArrayList<>();

  private final Secrets secrets;
  private final Map<Setting, String> values = new EnumMap<>(Setting.class);
  private final Map<Setting, IagentException> refused = new EnumMap<>(Setting.class);
  private final Map<String, String> variables = new HashMap<>();
  private @Nullable IagentException breakage;

  /** An empty layer, whose relative paths start from {@code folder}. */
  Layer(Owner owner, Text source, @Nullable Path file, Path folder, Secrets secrets) {
    this.owner = owner;
    this.source = source;
    this.file = Optional.ofNullable(file);
    this.folder = folder;
    this.secrets = secrets;
  }

  /** A layer of the user's own variables. */
  static Layer of(Text source, Map<String, String> variables, Path folder, Secrets secrets) {
    var layer = new Layer(Owner.USER, source, null, folder, secrets);
    new TreeMap<>(variables)
        .forEach((key, value) -> layer.addVariable(new Assignment(key, value, 0)));
    return layer;
  }

  /** Takes away a setting, or a variable, whose name is in capitals. */
  void withhold(String name) {
    variables.remove(name);
    values.keySet().removeIf(setting -> setting.key().equals(name));
  }

  /** Its settings and variables by name. */
  Map<String, String> values() {
    Map<String, String> all = new TreeMap<>(variables);
    values.forEach((setting, value) -> all.put(setting.key(), value));
    return all;
  }

  /** Marks as refused each guard that a faulty file may have been meant to set. */
  void doubtGuards(Predicate<Guard> meant) {
    for (Guard guard : Guard.values()) {
      if (!has(guard.setting) && meant.test(guard)) {
        refused.putIfAbsent(guard.setting, new IagentException(warnings.get(0), Text.NONE));
      }
    }
  }

  Optional<String> value(Setting setting) {
    return Optional.ofNullable(values.get(setting));
  }

  boolean has(Setting setting) {
    return values.containsKey(setting);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name));
  }

  /** Why the value that was given for a setting cannot be used. */
  Optional<IagentException> refusal(Setting setting) {
    return Optional.ofNullable(refused.get(setting));
  }

  /** The fault that leaves it unclear which model this layer chooses. */
  Optional<IagentException> breakage() {
    return Optional.ofNullable(breakage);
  }

  void markBroken(int line, IagentException cause) {
    breakage = warn(line, cause);
  }

  /** Takes a line of iagent.yaml, where a name is a setting's or, in capitals, a variable's. */
  void addSettingOrVariable(Assignment given) {
    if (Setting.find(given.name()).isEmpty() && given.name().matches("[A-Z0-9]+_[A-Z0-9_]+")) {
      addVariable(given);
    } else {
      addSetting(given.name(), given);
    }
  }

  /** Takes a variable, which may stand for a setting, or be a vendor's or another program's. */
  void addVariable(Assignment given) {
    String name = given.name().toUpperCase(Locale.ROOT);
    String value = given.value();
    String key = name.replaceFirst("^" + Setting.VARIABLE_PREFIX, "");
    boolean isVendors = VENDOR_VARIABLE.matcher(name).matches();
    // Some IAGENT_ variables in the environment are not settings. Only near misses are taken for
    // typos.
    if (!key.equals(name)
        && (given.line() > 0
            || Setting.find(key).isPresent()
            || Spelling.nearest(key, Setting.keys()).isPresent())) {
      addSetting(key, given);
    } else if (value == null && isVendors) {
      markBroken(given.line(), unreadable());
    } else if (value == null) {
      warn(given.line(), unreadable());
    } else if (name.equals("LOG_LEVEL") || name.equals("PORT")) {
      addSharedVariable(Setting.valueOf(name), value);
    } else if (isVendors && Credentials.isPlaceholder(value)) {
      warn(given.line(), placeholder(name));
    } else if (!value.isBlank()) {
      Credentials.learn(name, value, secrets);
      variables.put(name, value.strip());
    }
  }

  void addSetting(String name, Assignment given) {
    Credentials.learn(name, Objects.requireNonNullElse(given.value(), ""), secrets);
    try {
      put(Setting.named(name), given.value());
    } catch (IagentException e) {
      IagentException located = warn(given.line(), e);
      Setting.find(name).ifPresent(setting -> refused.put(setting, located));
    }
  }

  private void put(Setting setting, @Nullable String value) {
    values.remove(setting);
    refused.remove(setting);
    if (value == null) {
      throw unreadable();
    }
    if (setting.isSecret() && Credentials.isPlaceholder(value)) {
      throw placeholder(setting.key());
    }
    if (!value.isBlank()) {
      values.put(setting, setting.parse(value));
      if (setting.isSecret()) {
        secrets.add(value.strip());
      }
      if (setting.isHeaders()) {
        ExtraHeaders.parse(value.strip())
            .values()
            .forEach(text -> Credentials.learn("authorization", text, secrets));
      }
    }
  }

  // Other programs set the same variable, to values that mean nothing here.
  private void addSharedVariable(Setting setting, String value) {
    try {
      if (!value.isBlank()) {
        values.putIfAbsent(setting, setting.parse(value));
      }
    } catch (IagentException e) {
      refused.putIfAbsent(setting, located(0, e));
    }
  }

  /** Adds a warning, and returns its cause with the file and line in front. */
  IagentException warn(int line, IagentException cause) {
    IagentException located = located(line, cause);
    warnings.add(located.text());
    return located;
  }

  private IagentException located(int line, IagentException cause) {
    Text problem =
        Text.of(line == 0 ? "{0}: {2}" : "{0}, line {1}: {2}", source, line, cause.problem());
    return new IagentException(problem.mapWords(secrets::mask), cause.remedy());
  }

  private static IagentException unreadable() {
    return new IagentException(
        "This is not a name with one value.", "Check its quotes and the sign after the name.");
  }

  private static IagentException placeholder(String name) {
    return new IagentException(
        "The key is not set, as {0} still holds a placeholder.",
        "Put your own key there, or choose another model with %model.", name);
  }

  /**
   * A name and its value, as a file or the environment gives them.
   *
   * @param value null if it could not be read as one value
   * @param line counts from 1; 0 where there is no line
   */
  record Assignment(String name, @Nullable String value, int line) {}
}
