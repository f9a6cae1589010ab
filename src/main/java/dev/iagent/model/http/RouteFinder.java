package dev.iagent.model.http;

import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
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
      Vendor vendor = Vendor.at(url).orElse(Vendor.ANY_SERVER);
      return Optional.of(route(vendor, url, typed(), key(vendor)));
    }
    return (typed().isEmpty() ? configuredVendor() : Optional.of(vendorOfModel()))
        .map(this::routeTo);
  }

  private Optional<Vendor> configuredVendor() {
    Optional<Vendor> vendor =
        Vendor.ALL.stream()
            .filter(this::hasOwnKey)
            .findFirst()
            .or(this::redirectedVendor)
            // Last, since GOOGLE_API_KEY is often there for another of Google's services.
            .or(() -> Vendor.ALL.stream().filter(v -> otherKey(v).isPresent()).findFirst());
    if (vendor.isEmpty() && given(options.apiKey()).isPresent()) {
      throw new IagentException(
          "api_key is set, but nothing says whose key it is.",
          "Set model to a provider, such as deepseek, or set base_url.");
    }
    return vendor;
  }

  private Vendor vendorOfModel() {
    Optional<Vendor> named = Vendor.named(prefix()).or(() -> Vendor.makerOf(typed()));
    // A gateway serves other vendors' models under their own names, with its own key.
    Optional<Vendor> gateway = redirectedVendor().filter(v -> v.has(Quirk.STANDS_FOR_ANY_SERVER));
    return named
        .filter(v -> v.has(Quirk.KEYLESS) || hasOwnKey(v) || isRedirected(v) || !namesAModel())
        .or(() -> gateway)
        .or(() -> named)
        .or(this::redirectedVendor)
        .orElseThrow(this::unknownProvider);
  }

  private Route routeTo(Vendor vendor) {
    boolean prefixed = prefix().equalsIgnoreCase(vendor.name());
    String bare = prefixed ? typed().substring(prefix().length()).replaceFirst("^/", "") : typed();
    Optional<BaseUrl> redirect =
        variable(vendor.urlVariable())
            .map(url -> BaseUrl.parse(url, vendor.urlVariable()))
            .or(() -> vendor.hostVariable().flatMap(name -> host(name, vendor)));
    BaseUrl url = redirect.orElseGet(vendor::url);
    if (vendor.owns(url) || !vendor.has(Quirk.STANDS_FOR_ANY_SERVER)) {
      return route(vendor, url, bare, key(vendor));
    }
    Optional<Vendor> owner = Vendor.at(url);
    String model = bare.isEmpty() ? owner.orElse(vendor).defaultModel() : typed();
    return route(owner.orElse(Vendor.ANY_SERVER), url, model, key(vendor));
  }

  /** Reads OLLAMA_HOST as Ollama does: with no scheme, a missing host or port is the usual one. */
  private Optional<BaseUrl> host(String name, Vendor vendor) {
    String usualPort = vendor.url().origin().replaceFirst(".*:", ":");
    return variable(name)
        .map(value -> value.equals("::") ? "[::]" : value.replaceFirst("^:", "localhost:"))
        .map(
            value ->
                value.contains("://")
                    ? value
                    : "http://" + value.replaceFirst("^(\\[.*]|[^:/]+)(?=/|$)", "$1" + usualPort))
        .map(url -> BaseUrl.parse(url, name));
  }

  private Route route(Vendor vendor, BaseUrl url, String model, ApiKey key) {
    Protocol protocol =
        given(options.protocol())
            .map(Protocol::named)
            .or(url::pastedProtocol)
            .orElseGet(() -> usualProtocol(vendor, url, model));

    String name = model.isEmpty() ? vendor.defaultModel() : model;
    return new Route(vendor, completed(url, vendor, protocol), protocol, name, key, options);
  }

  private static Protocol usualProtocol(Vendor vendor, BaseUrl url, String model) {
    if (url.path().matches(".*/anthropic(/v1)?")) {
      return Protocol.MESSAGES;
    }
    // In Chat Completions, OpenAI's newer models take no tools while they think.
    boolean openAiAtAzure =
        url.isAzure()
            && (url.path().isEmpty() || url.path().equals(AZURE_PATH))
            && Vendor.modelHas(model, Quirk.REASONING_FIXES_TEMPERATURE);
    return openAiAtAzure ? Protocol.RESPONSES : vendor.protocol();
  }

  // Mini-Agent's files give only the vendor's host, and so does a local server's window.
  private static BaseUrl completed(BaseUrl url, Vendor vendor, Protocol protocol) {
    if (url.isAzure() && url.path().isEmpty()) {
      return url.withPath(AZURE_PATH);
    }
    boolean bare = url.path().isEmpty() && (vendor.owns(url) || vendor.has(Quirk.KEYLESS));
    return bare || (vendor.owns(url) && url.equals(vendor.url()))
        ? url.withPath(vendor.path(protocol))
        : url;
  }

  private ApiKey key(Vendor vendor) {
    Optional<String> setting = given(options.apiKey());
    String variable = vendor.keyVariable();
    return setting.isPresent() || variable == null
        ? new ApiKey(ApiKey.SETTING, setting.orElse(""))
        : keyIn(variable).or(() -> otherKey(vendor)).orElse(new ApiKey(variable, ""));
  }

  private Optional<ApiKey> otherKey(Vendor vendor) {
    return vendor.otherKeyVariable().flatMap(this::keyIn);
  }

  private Optional<ApiKey> keyIn(String name) {
    return variable(name).map(value -> new ApiKey(name, value));
  }

  private IagentException unknownProvider() {
    List<String> names = Vendor.ALL.stream().map(Vendor::name).toList();
    String known = "Write PROVIDER/MODEL with one of " + String.join(", ", names);
    return new IagentException(
        typed().contains("/")
            ? "There is no provider called " + prefix() + "."
            : "It is not clear which provider serves " + typed() + ".",
        Spelling.suggest(prefix(), names, known + ", or set base_url."));
  }

  private String typed() {
    return given(options.model()).orElse("");
  }

  private String prefix() {
    return typed().split("/", 2)[0];
  }

  private boolean namesAModel() {
    return Vendor.named(typed()).isEmpty();
  }

  private Optional<Vendor> redirectedVendor() {
    return Vendor.ALL.stream().filter(this::isRedirected).findFirst();
  }

  private boolean isRedirected(Vendor vendor) {
    return variable(vendor.urlVariable()).isPresent();
  }

  private boolean hasOwnKey(Vendor vendor) {
    return Optional.ofNullable(vendor.keyVariable()).flatMap(this::variable).isPresent();
  }

  private Optional<String> variable(String name) {
    return options.variables().apply(name).flatMap(RouteFinder::given);
  }

  private static Optional<String> given(@Nullable String value) {
    return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
  }
}
