package dev.iagent.tool.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;

/** The search services, in the order in which they are preferred, and how each is asked. */
enum SearchProvider {
  TAVILY("Tavily", "TAVILY_API_KEY", "/results", "content"),
  BRAVE("Brave", "BRAVE_API_KEY", "/web/results", "description"),
  SEARXNG("SearXNG", "SEARXNG_URL", "/results", "content");

  final String title;

  /** What the user sets to use this one. */
  final String variable;

  final String resultsPointer;
  final String excerptField;

  SearchProvider(String title, String variable, String resultsPointer, String excerptField) {
    this.title = title;
    this.variable = variable;
    this.resultsPointer = resultsPointer;
    this.excerptField = excerptField;
  }

  static SearchProvider chosenBy(WebOptions options) {
    String name = options.searchProvider();
    if (name.equalsIgnoreCase("auto")) {
      return Stream.of(values())
          .filter(provider -> options.variable(provider.variable).isPresent())
          .findFirst()
          .orElse(TAVILY);
    }
    return Stream.of(values())
        .filter(provider -> provider.title.equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IagentException(
                    "There is no search provider called {0}.",
                    "Set search_provider to auto, tavily, brave or searxng.", name));
  }

  Optional<String> key(WebOptions options) {
    Optional<String> key = this == SEARXNG ? Optional.empty() : options.variable(variable);
    if (key.isPresent() && !key.get().matches("[!-~]+")) {
      throw new IagentException(
          "{0} holds a character that no key has.", "Copy the key again.", variable);
    }
    return key;
  }

  Request.Builder request(String query, int count, WebOptions options) {
    var request = new Request.Builder().header("Accept", "application/json");
    HttpUrl.Builder url = url(options, this == BRAVE ? "res/v1/web/search" : "search");
    switch (this) {
      case TAVILY -> {
        String body = Json.object().put("query", query).put("max_results", count).toString();
        request.post(RequestBody.create(body.getBytes(UTF_8), MediaType.get("application/json")));
        key(options)
            .ifPresentOrElse(
                key -> request.header("Authorization", "Bearer " + key),
                () -> request.header("X-Tavily-Access-Mode", "keyless"));
      }
      case BRAVE -> {
        request.header("X-Subscription-Token", key(options).orElseThrow(this::unset));
        url.addQueryParameter("q", query)
            .addQueryParameter("count", Integer.toString(count))
            .addQueryParameter("text_decorations", "false");
      }
      case SEARXNG -> url.addQueryParameter("q", query).addQueryParameter("format", "json");
    }
    return request.url(url.build());
  }

  private HttpUrl.Builder url(WebOptions options, String path) {
    String base = options.searchBaseUrl();
    if (base != null) {
      return Fetcher.under(base, path, "search_base_url");
    }
    String usual =
        switch (this) {
          case TAVILY -> "https://api.tavily.com";
          case BRAVE -> "https://api.search.brave.com";
          case SEARXNG -> options.variable(variable).orElseThrow(this::unset);
        };
    return Fetcher.under(usual, path, variable);
  }

  private IagentException unset() {
    return new IagentException(
        "Searching with {0} needs {1}, which is not set.",
        "Put it in .env, or set search_provider to auto.", title, variable);
  }
}
