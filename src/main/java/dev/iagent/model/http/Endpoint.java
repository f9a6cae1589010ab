package dev.iagent.model.http;

import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A model that the settings name. Nothing is sent until it is asked for a reply. */
public final class Endpoint {
  private static final double LOCAL_TEMPERATURE = 0.6;
  private static final int LOCAL_MAX_TOKENS = 4_096;

  private final Route route;

  private Endpoint(Route route) {
    this.route = route;
  }

  /**
   * Finds the model that is meant; empty if no model, address or key is set at all.
   *
   * @throws IagentException for an unknown provider or protocol, or a bad address
   */
  public static Optional<Endpoint> resolve(ModelOptions options) {
    return new RouteFinder(options).find().map(Endpoint::new);
  }

  /**
   * A server that iagent has started. Each request says how to sample, since Ollama would otherwise
   * use 1.0 in place of the model's own values.
   *
   * @param name is sent as the model, and shown
   * @param tuning gives the temperature, token limit, thinking and context window
   */
  public static Endpoint local(
      String name, String baseUrl, @Nullable String key, ModelOptions tuning) {
    var options =
        new ModelOptions(
            name,
            baseUrl,
            key,
            Protocol.CHAT.label(),
            Objects.requireNonNullElse(tuning.temperature(), LOCAL_TEMPERATURE),
            Objects.requireNonNullElse(tuning.maxTokens(), LOCAL_MAX_TOKENS),
            Objects.requireNonNullElse(tuning.thinking(), "off"),
            tuning.contextWindow(),
            any -> Optional.empty(),
            Map.of());
    BaseUrl url = BaseUrl.parse(baseUrl, "The local server's address");
    var sent = new ApiKey("the local server's settings", Objects.requireNonNullElse(key, ""));
    return new Endpoint(new Route(Vendor.OWN_SERVER, url, Protocol.CHAT, name, sent, options));
  }

  /** A Chat Completions server that is not there, for showing what a request looks like. */
  public static Endpoint example() {
    String url = "http://localhost/v1";
    return resolve(ModelOptions.plain("MODEL", url, null)).orElseThrow();
  }

  /** The HTTP request that would be sent, with the key masked. */
  public String describe(Request request) {
    var text = new StringBuilder("POST " + route.url().endpoint(route.protocol()) + "\n");
    route
        .protocol()
        .headers(route.key().isSet() ? Secrets.MASK : "")
        .forEach((name, value) -> text.append(name).append(": ").append(value).append('\n'));
    route
        .options()
        .headers()
        .keySet()
        .forEach(name -> text.append(name + ": " + Secrets.MASK + "\n"));
    Request sent = Workarounds.knownFor(route).applyTo(request);
    return text + "\n" + new WrittenRequest(route, sent).tree().toPrettyString();
  }

  /** For display: "deepseek/deepseek-flash", or only the model's name on an unknown server. */
  public String name() {
    return route.name();
  }

  public String baseUrl() {
    return route.url().toString();
  }

  /** The host and port, or nothing for a preset's own. */
  public String unusualHost() {
    return route.isVendorsOwn() ? "" : route.url().origin().replaceFirst(".*://", "");
  }

  /** "chat", "responses" or "messages". */
  public String protocol() {
    return route.protocol().label();
  }

  /** The name of the variable that must be set before {@link #connect} can work, if any. */
  public Optional<String> missingKey() {
    boolean needed = route.isVendorsOwn() && !route.has(Quirk.KEYLESS);
    return needed && !route.key().isSet() ? Optional.of(route.key().name()) : Optional.empty();
  }

  /**
   * How many tokens the model can read at once; 0 while that is not known. A server may say so only
   * after its first reply, and the user cannot give it more than it says.
   */
  public IntSupplier contextWindow(ModelClient client) {
    Integer set = route.options().contextWindow();
    int listed = set != null ? set : Prices.contextWindow(route).orElse(0);
    return () -> {
      int said = client.window(route, listed);
      return set == null ? said : Math.min(set, said);
    };
  }

  /**
   * The model. This is cheap, and opens no connection.
   *
   * @throws IagentException if the key is missing or malformed
   */
  public Model connect(ModelClient client) {
    if (missingKey().isPresent()) {
      throw new IagentException(
          name() + " needs a key, and " + route.key().name() + " is not set.",
          "Run %model " + name() + " to enter it, or set it in the environment or in .env.");
    }
    route.key().checkCharacters();
    return new HttpModel(route, client);
  }

  /** The same for a model that embeds. */
  public HttpEmbedder embedder(ModelClient client) {
    connect(client);
    return new HttpEmbedder(route.speaking(Protocol.CHAT), client.network());
  }

  @Override
  public String toString() {
    return name() + " at " + baseUrl();
  }
}
