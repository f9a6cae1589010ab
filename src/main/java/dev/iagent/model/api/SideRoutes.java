package dev.iagent.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Request;
import dev.iagent.agent.TokenEstimate;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Vectors;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** The answers that need no reply from the model: embeddings, counts of tokens, and names. */
final class SideRoutes {
  private SideRoutes() {}

  static JsonNode embeddings(JsonNode body, Function<List<String>, List<float[]>> embedder) {
    List<JsonNode> input = GeminiForms.list(body.path("input"));
    if (input.isEmpty() || !input.stream().allMatch(JsonNode::isTextual)) {
      throw new IagentException(
          "input is not text, and only OpenAI can read its tokens.",
          "In LangChain, pass check_embedding_ctx_length=False.");
    }
    List<String> texts = input.stream().map(JsonNode::asText).toList();
    ObjectNode list = Json.object().put("object", "list").put("model", body.path("model").asText());
    ArrayNode data = list.putArray("data");
    for (float[] vector : embedder.apply(texts)) {
      requireSize(vector, body, "dimensions");
      JsonNode written =
          body.path("encoding_format").asText().equals("base64")
              ? TextNode.valueOf(Vectors.toBase64(vector))
              : Json.of(vector);
      ObjectNode entry = Json.object().put("object", "embedding").put("index", data.size());
      data.add(entry.set("embedding", written));
    }
    long tokens = texts.stream().mapToLong(TokenEstimate::of).sum();
    return list.set(
        "usage", Json.object().put("prompt_tokens", tokens).put("total_tokens", tokens));
  }

  static JsonNode geminiEmbeddings(JsonNode body, Function<List<String>, List<float[]>> embedder) {
    List<String> texts =
        body.path("requests")
            .valueStream()
            .map(one -> String.join("\n", one.path("content").findValuesAsText("text")))
            .toList();
    ArrayNode vectors = Json.array();
    for (float[] vector : embedder.apply(texts)) {
      requireSize(vector, GeminiForms.fields(body.at("/requests/0")), "output_dimensionality");
      vectors.addObject().set("values", Json.of(vector));
    }
    return Json.object().set("embeddings", vectors);
  }

  /** An estimate, with the fields of all the dialects. */
  static JsonNode tokens(Request request) {
    long count = TokenEstimate.of(request);
    return Json.object().put("input_tokens", count).put("totalTokens", count);
  }

  /** With the fields of all the dialects. */
  static JsonNode models(String name) {
    ObjectNode list = Json.object().put("object", "list").put("has_more", false);
    list.put("first_id", name).put("last_id", name).putArray("data").add(model(name));
    return list.set("models", list.get("data"));
  }

  static JsonNode model(String name) {
    return Json.object()
        .put("id", name)
        .put("name", "models/" + name)
        .put("object", "model")
        .put("type", "model")
        .put("display_name", name)
        .put("created", 0)
        .put("created_at", Instant.EPOCH.toString())
        .put("owned_by", "iagent");
  }

  private static void requireSize(float[] vector, JsonNode request, String field) {
    if (request.path(field).asInt(vector.length) != vector.length) {
      throw new IagentException(
          "The embedding model gives vectors of {#0} number(s).",
          "Leave {1} out.",
          vector.length,
          field);
    }
  }
}
