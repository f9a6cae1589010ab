package dev.iagent.tool.calculator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;

/** Works out an expression, which models do badly in their heads. */
public final class CalculatorTool extends DeclaredTool {
  private static final int MAX_SUMMARY_LENGTH = 24;

  public CalculatorTool() {
    super(
        ToolSpec.named("calculator", "Calculate exactly: + - * / % ^, sqrt, log, sin, round, pi.")
            .required("expression", "Such as (2 + 3.5) * sqrt(16)")
            .readOnly());
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    var tokens = new Tokens(arguments.path("expression").asText());
    String answer = new Evaluator(tokens, context.cancellation()).evaluate().text();
    return ToolResult.ok(Text.verbatim(Texts.cutEnd(answer, MAX_SUMMARY_LENGTH)), answer);
  }
}
