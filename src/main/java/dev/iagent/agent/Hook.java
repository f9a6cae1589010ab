package dev.iagent.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Code of the user's that sees each of a model's calls, before it runs or after. */
public interface Hook {
  /**
   * What a hook made of a call.
   *
   * @param text before the call, the reason to refuse it; after, the result's new text
   */
  record Verdict(@Nullable String text, JsonNode arguments) {}

  String name();

  /**
   * Runs the hook.
   *
   * @param result null before the call
   * @throws IagentException if the hook raised, or is lost
   */
  Verdict run(JsonNode arguments, @Nullable ToolResult result, CallContext context);

  /** The tool, with hooks around a model's calls of it. A hook that fails lets nothing through. */
  static Tool around(Tool tool, List<Hook> before, List<Hook> after) {
    if (before.isEmpty() && after.isEmpty()) {
      return tool;
    }
    return tool.around(
        (given, context) -> {
          if (context.origin() == CallContext.Origin.USER) {
            return tool.call(given, context);
          }
          JsonNode arguments = given;
          for (Hook hook : before) {
            try {
              Verdict verdict = hook.run(arguments, null, context);
              if (verdict.text() != null && !verdict.text().isEmpty()) {
                return ToolResult.failed(
                    Text.of("refused"),
                    Text.of(
                        "The hook {0} refused this call: {1}",
                        hook.name(), Text.verbatim(verdict.text())));
              }
              arguments = changed(hook, tool, arguments, verdict, context);
            } catch (IagentException e) {
              context.cancellation().throwIfCancelled();
              return ToolResult.failed(
                  Text.of("hook failed"),
                  Text.of(
                      "The call was not run, because the hook {0} failed: {1}",
                      hook.name(), e.text()));
            }
          }
          ToolResult result = resultOf(tool, arguments, context);
          for (Hook hook : after) {
            result = reviewed(hook, arguments, result, context);
          }
          return result;
        });
  }

  private static JsonNode changed(
      Hook hook, Tool tool, JsonNode before, Verdict verdict, CallContext context) {
    if (verdict.arguments().toString().equals(before.toString())) {
      return before;
    }
    JsonNode checked = ArgumentCheck.check(tool.spec(), verdict.arguments().toString());
    context
        .run()
        .notice(
            "`{0}` changed the arguments to `{1}`",
            hook.name(), Texts.cutEnd(checked.toString(), 500));
    return checked;
  }

  private static ToolResult resultOf(Tool tool, JsonNode arguments, CallContext context)
      throws IOException {
    try {
      return tool.call(arguments, context);
    } catch (IagentException e) {
      context.cancellation().throwIfCancelled();
      return ToolResult.failed(Text.of("error"), e.text());
    }
  }

  private static ToolResult reviewed(
      Hook hook, JsonNode arguments, ToolResult result, CallContext context) {
    try {
      String text = hook.run(arguments, result, context).text();
      return text == null ? result : result.withText(text);
    } catch (IagentException e) {
      context.cancellation().throwIfCancelled();
      return ToolResult.failed(
          Text.of("hook failed"),
          Text.of(
              "The call ran, but the hook {0} failed, so its result is withheld: {1}",
              hook.name(), e.text()));
    }
  }
}
