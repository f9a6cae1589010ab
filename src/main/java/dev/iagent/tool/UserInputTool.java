package dev.iagent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.DeclaredTool;
import dev.iagent.agent.Person;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Text;

/** Asks the user a question, at Jupyter's own prompt. */
public final class UserInputTool extends DeclaredTool {
  private static final int PROMPT_CHARACTERS = 200;

  public UserInputTool() {
    super(
        ToolSpec.named("user_input", "Ask the user a question, if you cannot go on without it.")
            .required("question", "The question")
            .optional("default_value", "The answer if the user gives none")
            .risk(ToolSpec.Risk.HARMLESS));
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) {
    String question = arguments.path("question").asText().strip();
    String fallback = arguments.path("default_value").asText();
    if (!context.person().isPresent()) {
      Text nobody = Text.of("Nobody can answer, because this client has allow_stdin off.");
      return fallback.isEmpty()
          ? ToolResult.failed(
              Text.of("no answer"), nobody.then(Text.of("Go on without an answer.")))
          : ToolResult.ok(Text.of("default"), fallback + "\n[" + nobody + " This is the default.]");
    }
    // A prompt is one line of plain text, so a longer question is shown above it.
    boolean fits = question.length() <= PROMPT_CHARACTERS && question.lines().count() == 1;
    if (!fits) {
      context.run().notice(Text.verbatim(question));
    }
    Text asked = fits ? Text.verbatim(question) : Text.of("Your answer:");
    Text prompt = Text.of(fallback.isEmpty() ? "{0} " : "{0} [{1}] ", asked, fallback);
    String answer = context.person().ask(prompt, Person.Echo.SHOWN).strip();
    if (answer.isEmpty()) {
      return fallback.isEmpty()
          ? ToolResult.ok(Text.of("no answer"), "[The user answered nothing.]")
          : ToolResult.ok(Text.of("default"), fallback);
    }
    return ToolResult.ok(Text.of("answered"), answer);
  }
}
