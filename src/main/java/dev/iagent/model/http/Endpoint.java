package dev.iagent.model.http;

import dev.iagent.agent.Limits;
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
  private static final Limits LOCAL = new Limits(null, 0.3, 4_096, "off");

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
   * @param tuning gives the temperature, token limit and thinking
   */
  public static Endpoint local(
      String name, String baseUrl, @Nullable String key, ModelOptions tuning) {
    ModelOptions options =
        ModelOptions.plain(name, baseUrl, null).within(tuning.limits().over(LOCAL));
    BaseUrl url = BaseUrl.parse(baseUrl, "base_url");
    var sent = new ApiKey("LLAMA_API_KEY", Objects.requireNonNullElse(key, ""));
    return new Endpoint(new Route(Preset.OWN_SERVER, url, Protocol.CHAT, name, sent, options));
  }

  /** A Chat Completions server that is not there, for showing what a request looks like. */
  public static Endpoint example() {
    return resolve(ModelOptions.plain("MODEL", "http://localhost/v1", null)).orElseThrow();
  }

  /** The HTTP request that would be sent, with the key masked. */
  public String describe(Request request) {
    var text = new StringBuilder("POST " + route.url().endpoint(route.protocol()) + "\n");
    Map<String, String> headers = route.protocol().headers(route.key().isSet() ? Secrets.MASK : "");
    route.options().headers().keySet().forEach(name -> headers.put(name, Secrets.MASK));
    headers.forEach((name, value) -> text.append(name + ": " + value + "\n"));
    Request sent = Workarounds.NONE.applyTo(request, route);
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
    ModelClient.Learnt learnt = client.of(route);
    int most = Objects.requireNonNullElse(set, Integer.MAX_VALUE);
    return () -> learnt.window == 0 ? listed : Math.min(learnt.window, most);
  }

  /**
   * The model. This is cheap, and opens no connection.
   *
   * @throws IagentException if the key is missing or malformed
   */
  public Model connect(ModelClient client) {
    if (missingKey().isPresent()) {
      throw new IagentException(
          "{0} needs a key, and {1} is not set.",
          "Run %model {0} to enter it, or set it in the environment or in .env.",
          name(),
          route.key().name());
    }
    route.key().checkCharacters();
    return new HttpModel(route, client);
  }

  /** The same for a model that embeds. */
  public HttpEmbedder embedder(ModelClient client) {
    connect(client);
    return new HttpEmbedder(route.speaking(Protocol.CHAT), client.network);
  }

  @Override
  public String toString() {
    return name() + " at " + baseUrl();
  }
}
