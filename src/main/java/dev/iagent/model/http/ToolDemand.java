package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolSpec;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** What a request's option tool_choice demands of the reply: a call, one tool's call, or none. */
record ToolDemand(JsonNode choice) {
  static final String OPTION = "tool_choice";
  private static final String REQUIRED = "required";

  static ToolDemand of(Request request) {
    return new ToolDemand(request.options().getOrDefault(OPTION, MissingNode.getInstance()));
  }

  boolean forces() {
    return choice.asText().equals(REQUIRED) || !named().isEmpty();
  }

  boolean forbids() {
    return choice.asText().equals("none");
  }

  boolean isMetBy(Reply reply) {
    List<ToolCall> calls = reply.message().calls();
    if (!forces() || reply.cutShort()) {
      return calls.isEmpty() || !forbids();
    }
    return !calls.isEmpty() && calls.stream().allMatch(call -> allows(call.name()));
  }

  String words() {
    return forbids()
        ? "Call no tool now. Answer in text."
        : "Reply with a call of "
            + (named().isEmpty() ? "one of your tools" : "the tool " + named())
            + ", and not with text alone.";
  }

  /**
   * The request with only the tools that may be called, and with the demand in words.
   *
   * @param takesField whether the server may still be told that a call is required
   */
  Request inWords(Request request, boolean takesField) {
    var options = new TreeMap<>(request.options());
    if (forbids()) {
      options.keySet().removeAll(Set.of(OPTION, "parallel_tool_calls"));
      return request.withOpening(request.system(), List.of()).withOptions(options);
    }
    options.put(OPTION, TextNode.valueOf(takesField ? REQUIRED : "auto"));
    List<ToolSpec> tools = request.tools().stream().filter(tool -> allows(tool.name())).toList();
    return request.withOpening(request.system(), tools).instructed(words()).withOptions(options);
  }

  private boolean allows(String tool) {
    return named().isEmpty() || named().equals(tool);
  }

  private String named() {
    return choice.at("/function/name").asText();
  }
}
