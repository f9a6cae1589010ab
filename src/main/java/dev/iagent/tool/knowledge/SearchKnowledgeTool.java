package dev.iagent.tool.knowledge;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.List;

/** {@code search_knowledge}. */
record SearchKnowledgeTool(Search knowledge) implements Tool {
  static final String NAME = "search_knowledge";

  interface Search {
    List<String> search(String query, int limit, RunContext context);
  }

  private static final int USUAL_LIMIT = 5;
  private static final int HIGHEST_LIMIT = 20;
  private static final int MAX_QUERY_LENGTH = 1_000;

  @Override
  public ToolSpec spec() {
    return ToolSpec.named(
            NAME,
            "Search the user's documents. Gives the best passages, each with a source to cite.")
        .required("query", "A question or keywords, in the documents' language.")
        .optional("limit", ToolSpec.Type.INTEGER, "How many passages: 5 by default, at most 20.")
        .readOnly()
        .build();
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String query = arguments.path("query").asText();
    long limit = arguments.path("limit").asLong(USUAL_LIMIT);
    if (query.length() > MAX_QUERY_LENGTH) {
      throw new IagentException(
          "The query is over {#0} character(s).", "Shorten it.", MAX_QUERY_LENGTH);
    }
    if (limit < 1) {
      throw new IagentException("The limit is under 1.", "Give one from 1 to {0}.", HIGHEST_LIMIT);
    }
    List<String> hits =
        knowledge.search(query, (int) Math.min(limit, HIGHEST_LIMIT), context.run());
    if (hits.isEmpty()) {
      return ToolResult.ok(
          Text.of("no passages"),
          "No passage has those words. Try others, in the documents' language.");
    }
    return ToolResult.ok(Text.of("{#0} passage(s)", hits.size()), String.join("\n\n", hits));
  }
}
