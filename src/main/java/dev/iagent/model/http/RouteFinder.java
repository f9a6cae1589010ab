package dev.iagent.model.http;

import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out from settings and vendors' variables which server, model and key are meant. */
record RouteFinder(ModelOptions options) {
  private static final String AZURE_PATH = "/openai/v1";

  Optional<Route> find() {
    Optional<String> baseUrl = given(options.baseUrl());
    if (baseUrl.isPresent()) {
      BaseUrl url = BaseUrl.parse(baseUrl.get(), "base_url");
      Preset vendor = Preset.at(url).orElse(Preset.ANY_SERVER);
      return Optional.of(route(vendor, url, typed(), key(vendor)));
    }
    return (typed().isEmpty() ? configuredVendor() : Optional.of(vendorOfModel()))
        .map(this::routeTo);
  }

  private Optional<Preset> configuredVendor() {
    Optional<Preset> vendor =
        Preset.first(this::hasOwnKey)
            .or(this::redirectedVendor)
            // Last, since GOOGLE_API_KEY is often there for another of Google's services.
            .or(() -> Preset.first(each -> variable(each.otherKeyVariable()).isPresent()));
    if (vendor.isEmpty() && given(options.apiKey()).isPresent()) {
      throw new IagentException(
          "api_key is set, but nothing says whose key it is.",
          "Set model to a provider, such as deepseek, or set base_url.");
    }
    return vendor;
  }

  private Preset vendorOfModel() {
    Optional<Preset> named = Preset.named(prefix()).or(() -> Preset.makerOf(typed()));
    // A gateway serves other vendors' models under their own names, with its own key.
    Optional<Preset> gateway = redirectedVendor().filter(v -> v.has(Quirk.STANDS_FOR_ANY_SERVER));
    boolean isOnlyVendor = Preset.named(typed()).isPresent();
    return named
        .filter(v -> v.has(Quirk.KEYLESS) || hasOwnKey(v) || isRedirected(v) || isOnlyVendor)
        .or(() -> gateway)
        .or(() -> named)
        .or(this::redirectedVendor)
        .orElseThrow(this::unknownProvider);
  }

  private Route routeTo(Preset vendor) {
    boolean prefixed = prefix().equalsIgnoreCase(vendor.name());
    String bare = prefixed ? typed().substring(prefix().length()).replaceFirst("^/", "") : typed();
    Optional<BaseUrl> redirect =
        variable(vendor.urlVariable())
            .map(url -> BaseUrl.parse(url, vendor.urlVariable()))
            .or(
                () ->
                    Optional.ofNullable(vendor.hostVariable()).flatMap(name -> host(name, vendor)));
    BaseUrl url = redirect.orElse(vendor.urls().get(0));
    if (vendor.owns(url) || !vendor.has(Quirk.STANDS_FOR_ANY_SERVER)) {
      return route(vendor, url, bare, key(vendor));
    }
    Optional<Preset> owner = Preset.at(url);
    String model = bare.isEmpty() ? owner.orElse(vendor).defaultModel() : typed();
    return route(owner.orElse(Preset.ANY_SERVER), url, model, key(vendor));
  }

  /** Reads OLLAMA_HOST as Ollama does: with no scheme, a missing host or port is the usual one. */
  private Optional<BaseUrl> host(String name, Preset vendor) {
    String usualPort = vendor.urls().get(0).origin().replaceFirst(".*:", ":");
    return variable(name)
        .map(value -> value.equals("::") ? "[::]" : value.replaceFirst("^:", "localhost:"))
        .map(
            value ->
                value.contains("://")
                    ? value
                    : "http://" + value.replaceFirst("^(\\[.*]|[^:/]+)(?=/|$)", "$1" + usualPort))
        .map(url -> BaseUrl.parse(url, name));
  }

  private Route route(Preset vendor, BaseUrl url, String model, ApiKey key) {
    Protocol protocol =
        given(options.protocol())
            .map(Protocol::named)
            .or(url::pastedProtocol)
            .orElseGet(() -> usualProtocol(vendor, url, model));

    String name = model.isEmpty() ? vendor.defaultModel() : model;
    return new Route(vendor, completed(url, vendor, protocol), protocol, name, key, options);
  }

  private static Protocol usualProtocol(Preset vendor, BaseUrl url, String model) {
    if (url.path().matches(".*/anthropic(/v1)?")) {
      return Protocol.MESSAGES;
    }
    // In Chat Completions, OpenAI's newer models take no tools while they think.
    boolean openAiAtAzure =
        url.isAzure()
            && (url.path().isEmpty() || url.path().equals(AZURE_PATH))
            && Preset.modelHas(model, Quirk.REASONING_FIXES_TEMPERATURE);
    return openAiAtAzure ? Protocol.RESPONSES : vendor.protocol();
  }

  // Mini-Agent's files give only the vendor's host, and so does a local server's window.
  private static BaseUrl completed(BaseUrl url, Preset vendor, Protocol protocol) {
    if (url.isAzure() && url.path().isEmpty()) {
      return url.withPath(AZURE_PATH);
    }
    boolean bare = url.path().isEmpty() && (vendor.owns(url) || vendor.has(Quirk.KEYLESS));
    return bare || (vendor.owns(url) && url.equals(vendor.urls().get(0)))
        ? url.withPath(vendor.path(protocol))
        : url;
  }

  private ApiKey key(Preset vendor) {
    Optional<String> setting = given(options.apiKey());
    String variable = vendor.keyVariable();
    if (setting.isPresent() || variable == null) {
      return new ApiKey(ApiKey.SETTING, setting.orElse(""));
    }
    String other = vendor.otherKeyVariable();
    String name =
        other != null && !hasOwnKey(vendor) && variable(other).isPresent() ? other : variable;
    return new ApiKey(name, variable(name).orElse(""));
  }

  private IagentException unknownProvider() {
    List<String> names = Preset.all().stream().map(Preset::name).toList();
    Text known =
        Text.of("Write PROVIDER/MODEL with one of {0}, or set base_url.", String.join(", ", names));
    return new IagentException(
        typed().contains("/")
            ? Text.of("There is no provider called {0}.", prefix())
            : Text.of("It is not clear which provider serves {0}.", typed()),
        Spelling.suggest(prefix(), names, known));
  }

  private String typed() {
    return given(options.model()).orElse("");
  }

  private String prefix() {
    return typed().split("/", 2)[0];
  }

  private Optional<Preset> redirectedVendor() {
    return Preset.first(this::isRedirected);
  }

  private boolean isRedirected(Preset vendor) {
    return variable(vendor.urlVariable()).isPresent();
  }

  private boolean hasOwnKey(Preset vendor) {
    return variable(vendor.keyVariable()).isPresent();
  }

  private Optional<String> variable(@Nullable String name) {
    return Optional.ofNullable(name).flatMap(options.variables()).flatMap(RouteFinder::given);
  }

  private static Optional<String> given(@Nullable String value) {
    return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
  }
}
