package dev.iagent.providers;

import dev.iagent.core.IagentException;
import dev.iagent.core.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out from settings and vendors' variables which server, model and key are meant. */
final class RouteFinder {
  private final ModelOptions options;
  private final String typed;

  RouteFinder(ModelOptions options) {
    this.options = options;
    this.typed = given(options.model()).orElse("");
  }

  Optional<Route> find() {
    Optional<String> baseUrl = given(options.baseUrl());
    if (baseUrl.isPresent()) {
      BaseUrl url = BaseUrl.parse(baseUrl.get(), "base_url");
      Vendor vendor = Vendor.at(url).orElse(Vendor.ANY_SERVER);
      return Optional.of(route(vendor, List.of(url), typed, key(vendor)));
    }
    return (typed.isEmpty() ? configuredVendor() : Optional.of(vendorOfModel())).map(this::routeTo);
  }

  private Optional<Vendor> configuredVendor() {
    Optional<Vendor> vendor =
        Vendor.ALL.stream().filter(this::hasOwnKey).findFirst().or(this::redirectedVendor);
    if (vendor.isEmpty() && given(options.apiKey()).isPresent()) {
      throw new IagentException(
          "api_key is set, but nothing says whose key it is.",
          "Set model to a provider, such as deepseek, or set base_url.");
    }
    return vendor;
  }

  private Vendor vendorOfModel() {
    Optional<Vendor> named = Vendor.named(prefix()).or(() -> Vendor.makerOf(typed));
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
    String bare = prefixed ? typed.substring(prefix().length()).replaceFirst("^/", "") : typed;
    Optional<BaseUrl> redirect =
        variable(vendor.urlVariable()).map(url -> BaseUrl.parse(url, vendor.urlVariable()));
    if (redirect.isEmpty()) {
      var urls = new ArrayList<>(List.of(vendor.url()));
      vendor.olderUrl().ifPresent(urls::add);
      return route(vendor, urls, bare, key(vendor));
    }
    BaseUrl url = redirect.get();
    if (vendor.owns(url) || !vendor.has(Quirk.STANDS_FOR_ANY_SERVER)) {
      return route(vendor, List.of(url), bare, key(vendor));
    }
    Optional<Vendor> owner = Vendor.at(url);
    String model = bare.isEmpty() ? owner.orElse(vendor).defaultModel() : typed;
    return route(owner.orElse(Vendor.ANY_SERVER), List.of(url), model, key(vendor));
  }

  private Route route(Vendor vendor, List<BaseUrl> urls, String model, ApiKey key) {
    String path = urls.get(0).path();
    Protocol usual = path.matches(".*/anthropic(/v1)?") ? Protocol.MESSAGES : vendor.protocol();
    Protocol protocol = given(options.protocol()).map(Protocol::named).orElse(usual);
    List<BaseUrl> complete =
        urls.stream()
            .map(url -> needsPath(vendor, url) ? url.withPath(vendor.path(protocol)) : url)
            .toList();
    String name = model.isEmpty() ? vendor.defaultModel() : model;
    return new Route(vendor, complete, protocol, name, key, options);
  }

  // Mini-Agent's files give only the vendor's host.
  private static boolean needsPath(Vendor vendor, BaseUrl url) {
    return vendor.owns(url) && (url.path().isEmpty() || url.equals(vendor.url()));
  }

  private ApiKey key(Vendor vendor) {
    Optional<String> setting = given(options.apiKey());
    String variable = vendor.keyVariable();
    return setting.isPresent() || variable == null
        ? new ApiKey(ApiKey.SETTING, setting.orElse(""))
        : new ApiKey(variable, variable(variable).orElse(""));
  }

  private IagentException unknownProvider() {
    List<String> names = Vendor.ALL.stream().map(Vendor::name).toList();
    String known = "Write PROVIDER/MODEL with one of " + String.join(", ", names);
    return new IagentException(
        typed.contains("/")
            ? "There is no provider called " + prefix() + "."
            : "It is not clear which provider serves " + typed + ".",
        Spelling.suggest(prefix(), names, known + ", or set base_url."));
  }

  private String prefix() {
    return typed.split("/", 2)[0];
  }

  private boolean namesAModel() {
    return Vendor.named(typed).isEmpty();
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
