package dev.iagent.tool.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ToolResult;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import okhttp3.Response;
import org.jsoup.parser.Parser;

/** Asks the chosen provider, and keeps its key out of all that comes back. */
final class WebSearch {
  private final WebOptions options;
  private final SearchProvider provider;
  private final Optional<String> key;

  WebSearch(WebOptions options) {
    this.options = options;
    this.provider = SearchProvider.chosenBy(options);
    this.key = provider.key(options);
  }

  ToolResult search(String query, int count, Cancellation cancellation) throws IOException {
    Response answer =
        new Fetcher(options.clients(), null)
            .send(provider.request(query, count, options), cancellation);
    JsonNode body = Fetcher.json(answer);
    if (!answer.isSuccessful() || body.hasNonNull("error")) {
      throw new IagentException(
          Text.of("{0} answered HTTP {1}.", provider.title, answer.code() + reason(body)),
          remedy(answer));
    }
    JsonNode results = body.at(provider.resultsPointer);
    // Brave leaves out the list when it has found nothing.
    if (!results.isArray() && (provider != SearchProvider.BRAVE || body.isEmpty())) {
      throw new IagentException(
          "{0}'s answer holds no search results.",
          "Check search_provider and search_base_url.", provider.title);
    }
    if (results.isEmpty() && !body.path("unresponsive_engines").isEmpty()) {
      throw new IagentException(
          "SearXNG found nothing, and some of its engines did not answer.", "Try again later.");
    }
    return Hit.list(results.valueStream().map(this::hit), count);
  }

  private Hit hit(JsonNode result) {
    return new Hit(
        prose(result.path("title")),
        masked(result.path("url").asText("")),
        prose(result.path(provider.excerptField)));
  }

  private String prose(JsonNode field) {
    String text = field.asText("");
    return masked(provider == SearchProvider.BRAVE ? Parser.unescapeEntities(text, false) : text);
  }

  private String reason(JsonNode body) {
    return Stream.of("/detail/error", "/error/message", "/error/detail", "/error")
        .map(body::at)
        .filter(JsonNode::isTextual)
        .map(said -> " (" + Texts.cutEnd(masked(said.asText()), 200) + ")")
        .findFirst()
        .orElse("");
  }

  private Text remedy(Response answer) {
    if (answer.isRedirect()) {
      return Text.of("A search follows no redirect, so set search_base_url to the final address.");
    }
    if (answer.code() >= 500 || (answer.code() == 429 && provider != SearchProvider.TAVILY)) {
      return Text.of("Try again later.");
    }
    if (provider == SearchProvider.SEARXNG) {
      return Text.of("Check its address, and that json is among its search.formats.");
    }
    return key.isPresent()
        ? Text.of("Check {0} and its quota.", provider.variable)
        : Text.of(
            "Searching with no key is limited, so wait, or put {0} in .env.", provider.variable);
  }

  private String masked(String text) {
    return key.map(secret -> text.replace(secret, Secrets.MASK)).orElse(text);
  }

  /** One result of a search. */
  record Hit(String title, String url, String excerpt) {
    static ToolResult list(Stream<Hit> hits, int most) {
      List<Hit> shown = hits.limit(most).toList();
      var text = new StringJoiner("\n\n").setEmptyValue("Nothing was found. Try other words.");
      for (int i = 0; i < shown.size(); i++) {
        text.add((i + 1) + ". " + shown.get(i).describe());
      }
      return ToolResult.ok(Text.of("{#0} result(s)", shown.size()), text.toString());
    }

    private String describe() {
      return (line(title, 200) + "\n" + line(url, 1_000) + "\n" + line(excerpt, 600)).strip();
    }

    private static String line(String text, int limit) {
      return Texts.cutEnd(text.replaceAll("\\s+", " ").strip(), limit);
    }
  }
}
