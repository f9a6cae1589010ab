package dev.iagent.tool.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ToolResult;
import dev.iagent.tool.web.WebSearch.Hit;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import dev.iagent.util.net.RetryAfter;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import org.jsoup.Jsoup;

/** Searches the Wikipedia of one language. */
final class Wikipedia {
  private static final String SETTING = "wikipedia_base_url";
  private static final Pattern LANGUAGE = Pattern.compile("simple|[a-z]{2,3}(-[a-z]{1,9}){0,2}");

  private final String base;
  private final WebOptions options;

  Wikipedia(WebOptions options, String language) {
    this.options = options;
    base =
        Objects.requireNonNullElse(options.wikipediaBaseUrl(), "https://{language}.wikipedia.org")
            .replace("{language}", edition(language));
  }

  ToolResult search(String topic, int count, Cancellation cancellation) throws IOException {
    HttpUrl url =
        Fetcher.under(base, "w/rest.php/v1/search/page", SETTING)
            .addQueryParameter("q", topic)
            .addQueryParameter("limit", Integer.toString(count))
            .build();
    var request = new Request.Builder().url(url);
    Optional<String> contact = Optional.ofNullable(options.contact());
    contact.ifPresent(address -> request.header("User-Agent", Fetcher.userAgent(address)));
    Response answer = new Fetcher(options.clients(), null).send(request, cancellation);
    if (answer.code() == 429) {
      long seconds = RetryAfter.in(answer.headers()).map(Duration::toSeconds).orElse(60L);
      throw new IagentException(
          "{0} has had too many requests from this network.",
          contact.isPresent()
              ? "Try again in {1} s."
              : "Try again in {1} s. It allows more if the setting contact holds an email or web address.",
          url.host(),
          seconds);
    }
    JsonNode pages = Fetcher.json(answer).path("pages");
    if (!answer.isSuccessful() || !pages.isArray()) {
      throw new IagentException(
          "{0} answered HTTP {1} with no search results.",
          "Check the language and wikipedia_base_url, or try again later.",
          url.host(),
          answer.code());
    }
    return Hit.list(pages.valueStream().map(this::hit), count);
  }

  private Hit hit(JsonNode page) {
    String description = page.path("description").asText("");
    return new Hit(
        page.path("title").asText("") + (description.isEmpty() ? "" : " (" + description + ")"),
        Fetcher.under(base, "wiki/" + page.path("key").asText(""), SETTING).toString(),
        Jsoup.parse(page.path("excerpt").asText("")).text());
  }

  /** Strict, because it becomes part of a host's name. */
  private static String edition(String typed) {
    String code = typed.isBlank() ? "en" : typed.strip().toLowerCase(Locale.ROOT).replace('_', '-');
    if (!LANGUAGE.matcher(code).matches()) {
      throw new IagentException(
          "'{0}' is not a language code.", "Use one such as en or zh.", Texts.cutEnd(typed, 40));
    }
    // zh-CN and zh-Hans are read at zh, but zh-yue is a Wikipedia of its own.
    return code.replaceFirst("(-han[st])?(-[a-z]{2})?$", "");
  }
}
