package dev.iagent.tool;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.Person;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.grammar.ToolCallSyntax;
import dev.iagent.grammar.Words;
import dev.iagent.util.Answers;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Pauses before a call, for the learner to let it run, change it, answer it, or stop. */
public record SteppedTool(Tool tool) implements Tool {
  private static final Pattern GO = Answers.wholeAnswer("c|continue|g|go|next|run(?: it)?|运行|执行");
  private static final Pattern STOP = Answers.wholeAnswer("s|stop(?: it)?|q|quit|停止?|退出");
  private static final Pattern WORD_THEN_TEXT = Pattern.compile("(?sU)(\\w+)(?:[:：,，]|\\s|$)(.*)");
  private static final Map<String, String> CHOICES_WITH_TEXT =
      Map.of(
          "e", "edit", "edit", "edit", "修改", "edit", "r", "result", "result", "result", "结果",
          "result", "h", "hint", "hint", "hint", "提示", "hint");

  /** It is never read-only, so that calls run and pause one at a time. */
  @Override
  public ToolSpec spec() {
    ToolSpec own = tool.spec();
    return new ToolSpec(
        own.name(),
        own.description(),
        own.schema(),
        ToolSpec.Risk.UNKNOWN,
        own.mainParameter(),
        own.language(),
        own.isLenient());
  }

  @Override
  public ToolResult call(JsonNode arguments, CallContext context) throws IOException {
    Text prompt =
        Text.of(
            "Next: {0}. Enter to go on, edit k=v, result TEXT, hint TEXT, or stop: ",
            spec().name());
    // Under replay, a call may have no recorded answer.
    while (context.person().isPresent()) {
      context.run().emit(new Event.CallPaused());
      String typed = context.person().choose(prompt, SteppedTool::standardForm);
      Optional<Tool.Body> chosen = understand(typed, arguments, context);
      if (chosen.isPresent()) {
        return chosen.get().call(arguments, context);
      }
    }
    return tool.call(arguments, context);
  }

  /** The whole answer counts, so that "go back" and "yes, but" run nothing. */
  private static Optional<String> standardForm(String answer) {
    String plain = Answers.plain(answer);
    if (plain.isEmpty() || Answers.isYes(plain) || GO.matcher(plain).matches()) {
      return Optional.of("");
    }
    if (STOP.matcher(plain).matches()) {
      return Optional.of("stop");
    }
    Matcher parts = WORD_THEN_TEXT.matcher(answer.strip());
    String choice = parts.matches() ? CHOICES_WITH_TEXT.get(Answers.plain(parts.group(1))) : null;
    return choice == null ? Optional.empty() : Optional.of(choice + " " + parts.group(2).strip());
  }

  /** What to do in place of the call. Empty, after a notice, if the answer cannot be used. */
  private Optional<Tool.Body> understand(String typed, JsonNode arguments, CallContext context) {
    var words = new Words(typed);
    try {
      String choice = words.hasNext() ? Answers.plain(words.next()) : "";
      return Optional.of(act(choice, words.rest(), arguments, context));
    } catch (IagentException slip) {
      context.cancellation().throwIfCancelled();
      context.run().notice(slip.text());
      return Optional.empty();
    }
  }

  // The short forms are for recordings, which may hold an answer as it was typed.
  private Tool.Body act(String choice, String rest, JsonNode arguments, CallContext context) {
    return switch (choice) {
      case "", "c", "continue", "g", "go", "y", "yes" -> this::unchanged;
      case "e", "edit" -> edited(orAsk(rest, "New arguments, as k=v: ", context), arguments);
      case "r", "result" ->
          giving(ToolResult.ok(Text.of("supplied by you"), orAsk(rest, "The result: ", context)));
      case "h", "hint" ->
          giving(
              ToolResult.failed(
                  Text.of("hint"),
                  Text.of(
                      "The call was not run. The user's hint: {0}",
                      orAsk(rest, "The hint: ", context))));
      case "s", "stop", "q", "quit" -> {
        context.cancellation().cancel();
        throw new CancelledException();
      }
      default ->
          throw new IagentException(
              "'{0}' is not one of the choices.", "", Texts.cutEnd(choice, 40));
    };
  }

  private ToolResult unchanged(JsonNode arguments, CallContext context) throws IOException {
    context.run().emit(new Event.CallResumed(null));
    return tool.call(arguments, context);
  }

  private Tool.Body edited(String changes, JsonNode arguments) {
    String typed = ToolCallSyntax.parse(spec().name() + " " + changes, null, spec()).arguments();
    if (!(Json.parseOrMissing(typed) instanceof ObjectNode changed)) {
      throw new IagentException("That is not a JSON object.", "");
    }
    JsonNode merged = arguments.<ObjectNode>deepCopy().setAll(changed);
    JsonNode checked = ArgumentCheck.check(spec(), merged.toString());
    return (unedited, context) -> {
      context.run().notice("Run with your arguments: `{0}`", Texts.cutEnd(checked.toString(), 500));
      context.run().emit(new Event.CallResumed(checked));
      ToolResult result = tool.call(checked, context);
      return result.withText(
          "[The user changed the arguments to " + checked + "]\n" + result.text());
    };
  }

  private static Tool.Body giving(ToolResult result) {
    return (arguments, context) -> result;
  }

  private static String orAsk(String given, @Template String prompt, CallContext context) {
    return given.isEmpty() ? context.person().ask(Text.of(prompt), Person.Echo.SHOWN) : given;
  }
}
