package dev.iagent.tool.web;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/** Declares the web tools. Their work is in other classes, which load at the first call. */
public record WebTools(Supplier<WebOptions> options) {
  private static final int USUAL_RESULTS = 5;
  private static final int MAX_RESULTS = 20;
  private static final int MAX_QUERY_LENGTH = 400;

  private static final ToolSpec SEARCH =
      ToolSpec.named("web_search", "Search the web.")
          .required("query", "Words to search for")
          .optional("max_results", ToolSpec.Type.INTEGER, "Default 5, at most 20")
          .readOnly()
          .build();
  private static final ToolSpec WIKIPEDIA =
      ToolSpec.named("wikipedia_search", "Search Wikipedia.")
          .required("topic", "What to look up")
          .optional("language", "Such as zh; default en")
          .readOnly()
          .build();
  private static final ToolSpec VISIT =
      ToolSpec.named("visit_webpage", "Read a web page as text.")
          .required("url", "An http or https address")
          .readOnly()
          .build();

  public List<Tool> all() {
    return List.of(
        Tool.of(SEARCH, this::search),
        Tool.of(WIKIPEDIA, this::wikipedia),
        Tool.of(VISIT, this::visit));
  }

  private ToolResult search(JsonNode arguments, CallContext context) throws IOException {
    WebOptions now = online(SEARCH);
    long count =
        Math.min(ArgumentCheck.positive(arguments, "max_results", USUAL_RESULTS), MAX_RESULTS);
    return new WebSearch(now)
        .search(words(arguments, "query"), (int) count, context.cancellation());
  }

  private ToolResult wikipedia(JsonNode arguments, CallContext context) throws IOException {
    return new Wikipedia(online(WIKIPEDIA), arguments.path("language").asText())
        .search(words(arguments, "topic"), USUAL_RESULTS, context.cancellation());
  }

  private ToolResult visit(JsonNode arguments, CallContext context) throws IOException {
    WebOptions now = online(VISIT);
    var fetcher =
        new Fetcher(now.clients(), now.allowPrivateAddresses() ? null : AddressGuard.PUBLIC);
    return WebPage.visit(arguments.path("url").asText().strip(), fetcher, context.cancellation());
  }

  private WebOptions online(ToolSpec tool) {
    WebOptions now = options.get();
    if (!now.network()) {
      throw new IagentException(
          "{0} needs the network, and the setting network is off.",
          "The user can turn it on.", tool.name());
    }
    return now;
  }

  private static String words(JsonNode arguments, String name) {
    String words = arguments.path(name).asText().strip();
    if (words.isEmpty() || words.length() > MAX_QUERY_LENGTH) {
      throw new IagentException(
          "{0} must have 1 to {1} characters.", "Give a few words.", name, MAX_QUERY_LENGTH);
    }
    return words;
  }
}
