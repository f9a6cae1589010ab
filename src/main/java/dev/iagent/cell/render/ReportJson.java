package dev.iagent.cell.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.Usage;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;

/** A run as programs read it, from {@code --json} and {@code POST /chat}. */
public final class ReportJson {
  private ReportJson() {}

  public static ObjectNode of(RunReport report) {
    IagentException failure = report.failure();
    ObjectNode json = Json.object();
    json.put("answer", failure == null ? report.answer() : null);
    json.put("steps", report.totals().steps());
    json.putArray("calls").addAll(report.calls().stream().map(ReportJson::call).toList());
    json.set("usage", usage(report.totals().usage()));
    return json.set("error", failure == null ? json.nullNode() : error(failure));
  }

  public static ObjectNode error(IagentException failure) {
    return Json.object()
        .put("problem", failure.problem().english())
        .put("remedy", failure.remedy().english());
  }

  private static ObjectNode call(ToolCall call) {
    JsonNode arguments =
        Json.parseObject(call.arguments()).orElseGet(() -> TextNode.valueOf(call.arguments()));
    return Json.object().put("name", call.name()).set("arguments", arguments);
  }

  private static ObjectNode usage(Usage usage) {
    return Json.object()
        .put("input_tokens", usage.input())
        .put("cached_input_tokens", usage.cachedInput())
        .put("output_tokens", usage.output())
        .put("dollars", usage.dollars());
  }
}
