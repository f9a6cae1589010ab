package dev.iagent.session.settings;

import static dev.iagent.session.settings.ValueType.oneOf;

import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The one declaration of each setting. Checks, help and completion all come from it. */
@SuppressWarnings("ImmutableEnumChecker") // The lists in its fields cannot be changed.
public enum Setting {
  MODEL(
      ValueType.TEXT,
      "The model: PROVIDER/MODEL, `local`, or with base_url the server's own name."),
  BASE_URL(ValueType.URL, "The address of any compatible server."),
  API_KEY(ValueType.KEY, "The key for that model or server."),
  HEADERS(ValueType.HEADERS, "More HTTP headers for it, as `Name: value; Other: value`."),
  PROTOCOL(oneOf("chat", "responses", "messages"), "The API the server speaks."),
  TEMPERATURE(ValueType.DECIMAL, "How freely the model samples; 0 is the most repeatable."),
  MAX_TOKENS(ValueType.COUNT, "The longest reply, in tokens."),
  THINKING(oneOf("off", "on", "low", "medium", "high"), "How hard the model thinks."),
  CONTEXT_WINDOW(ValueType.COUNT, "How many tokens the model can read at once."),
  EMBEDDING_MODEL(
      ValueType.TEXT,
      "The model for `embed` and for searching documents by meaning: PROVIDER/MODEL or `local`."),
  SYSTEM_PROMPT(ValueType.TEXT, "Your instructions to the agent."),
  SYSTEM_PROMPT_PATH(ValueType.PATH, "A file that holds your instructions to the agent."),
  MAX_STEPS(ValueType.COUNT, "50", "The most steps that one task may take."),
  MAX_COST(
      ValueType.DECIMAL, "The most US dollars that one task may cost, where prices are known."),
  GUARD_RAILS(
      oneOf("on", "off", "strict"),
      "on",
      "Mends a model's slips, and keeps a local one on its task; `strict` treats any model as local."),
  HISTORY_TURNS(
      ValueType.WHOLE, "How many earlier turns are sent. Unset, all are, summarised when full."),
  GRADING(ValueType.SWITCH, "off", "Makes a failed `%check --soft` an error."),
  PYTHON(
      ValueType.TEXT,
      "The Python of cells and the `python` tool: a command, a program or an environment's folder."),
  GATEWAY(
      ValueType.SWITCH,
      "off",
      "Leads the providers' clients of code in cells to the notebook's model."),
  SANDBOX(
      oneOf("auto", "on", "off"),
      "auto",
      "Confines shell and code tools to the workspace; `on` refuses to run them without that."),
  NETWORK(ValueType.SWITCH, "on", "Whether web tools and sandboxed commands may use the network."),
  SHARE_KEYS(
      ValueType.NAMES,
      "The key variables that cells and commands inherit, such as `HF_TOKEN`. They stay masked."),
  APPROVAL(oneOf("risky", "always", "never"), "risky", "When the agent must ask first."),
  ALLOW_PRIVATE_URLS(
      ValueType.SWITCH, "off", "Lets `visit_webpage` reach this computer and its local network."),
  SEARCH_PROVIDER(
      oneOf("auto", "tavily", "brave", "searxng"),
      "auto",
      "Who answers `web_search`; `auto` goes by `TAVILY_API_KEY`, `BRAVE_API_KEY` or `SEARXNG_URL`."),
  SEARCH_BASE_URL(ValueType.URL, "Another address for that provider."),
  WIKIPEDIA_BASE_URL(ValueType.URL, "Another address for `wikipedia_search`."),
  CONTACT(
      ValueType.TEXT,
      "An email or web address, sent to Wikipedia alone, which then allows more searches."),
  MCP_CONFIG(ValueType.PATH, "mcp.json", "The file that lists MCP servers."),
  OTLP_ENDPOINT(
      ValueType.URL, "An OpenTelemetry collector that is sent each run, messages included."),
  OTLP_HEADERS(ValueType.HEADERS, "HTTP headers for that collector, such as its key."),
  PORT(ValueType.PORT, "3000", "The port of `iagent serve`; 0 takes any free one."),
  SERVE_TOKEN(ValueType.KEY, "The token that `iagent serve` asks for. Unset, it is random."),
  LANGUAGE(
      oneOf("en", "zh"),
      "The language of what the kernel says to you. Unset, it follows the locale."),
  LOG_LEVEL(oneOf("error", "warn", "info", "debug"), "warn", "How much the kernel reports."),
  HOME(ValueType.PATH, "~/.iagent", "The folder for logs, the undo store and your iagent.yaml.");

  static final String VARIABLE_PREFIX = "IAGENT_";

  private final ValueType type;

  private final @Nullable String defaultValue;

  private final Text description;

  Setting(ValueType type, @Template String description) {
    this(type, null, description);
  }

  Setting(ValueType type, @Nullable String defaultValue, @Template String description) {
    this.type = type;
    this.defaultValue = defaultValue;
    this.description = Text.of(description);
  }

  /** The setting of that name, in any letter case; else an error that offers the nearest. */
  public static Setting named(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new IagentException(
                    Text.of("There is no setting {0}.", Texts.cutEnd(name, 40)),
                    Spelling.suggest(name, keys(), Text.of("Run %config to list the settings."))));
  }

  public static List<String> keys() {
    return Arrays.stream(values()).map(Setting::key).toList();
  }

  static Optional<Setting> find(String name) {
    String key = name.toLowerCase(Locale.ROOT).replace('-', '_');
    return Arrays.stream(values()).filter(setting -> setting.key().equals(key)).findFirst();
  }

  /** The name in {@code %config} and in {@code iagent.yaml}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name in the environment and in {@code .env}. */
  public String variable() {
    return VARIABLE_PREFIX + name();
  }

  public Text description() {
    return description;
  }

  public Optional<String> defaultValue() {
    return Optional.ofNullable(defaultValue);
  }

  /** The values that it can have; empty if they cannot be listed. */
  public List<String> choices() {
    return type.choices();
  }

  boolean isHeaders() {
    return type.equals(ValueType.HEADERS);
  }

  public boolean isSecret() {
    return type.equals(ValueType.KEY) || isHeaders();
  }

  /** The standard form of a typed value; else an error that says what is expected. */
  String parse(String typed) {
    // What a byte that is not UTF-8 turns into.
    if (typed.contains("\uFFFD")) {
      throw new IagentException("The value of {0} is garbled.", "Save it as UTF-8.", key());
    }
    return type.parse(typed.strip()).orElseThrow(() -> refusal(typed));
  }

  private IagentException refusal(String typed) {
    boolean mayHoldKey = isSecret() || type.equals(ValueType.URL);
    return new IagentException(
        mayHoldKey || typed.length() > 16
            ? Text.of("The setting {0} cannot be that value.", key())
            : Text.of("The setting {0} cannot be \"{1}\".", key(), typed),
        type.remedy());
  }
}
