package dev.iagent.session;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Message;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Usage;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.ChatMessages;
import dev.iagent.model.api.Gateway;
import dev.iagent.session.data.AnswerSchema;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Answers the calls that Python and Java code make to the kernel, such as llm and agent. Code that
 * a model wrote may use only that model's tools.
 */
public record CodeCalls(
    TaskRunner runner,
    ToolRegistry tools,
    NamedAgents agents,
    Embeddings embeddings,
    CodeNetwork codeNetwork,
    Settings settings,
    Magics magics)
    implements Callbacks {
  private static final Set<String> FLAGS_FOR_A_MODEL =
      Set.of("as", "tools", "max-steps", "temperature", "max-tokens", "fresh", "schema");

  /** What code asks of its cell's magics. */
  public interface Magics {
    /** Does what %agent does with these flags, and gives the run as code sees it. */
    JsonNode agent(JsonNode flags, String task, RunContext context);

    /** Runs one of iagent's magics. Returns false if the name is IPython's. */
    boolean run(String name, String line, RunContext context);
  }

  @Override
  public JsonNode answer(
      String name, JsonNode arguments, CallContext caller, Consumer<JsonNode> parts) {
    String subject = arguments.path("name").asText();
    return switch (name) {
      case "llm" -> llm(Json.mapText(arguments, settings.secrets()::mask), caller.run());
      case "embed" -> {
        var texts = arguments.path("texts").valueStream().map(JsonNode::asText).toList();
        yield Json.of(embed(texts, caller.run()));
      }
      case "agent" -> agent(arguments, caller);
      case "tool" -> tool(subject, arguments.path("arguments").toString(), caller);

      case "input" -> input(arguments, caller);
      case "magic" ->
          BooleanNode.valueOf(
              caller.origin() == CallContext.Origin.USER
                  && magics.run(subject, arguments.path("line").asText(), caller.run()));
      case "http" -> {
        if (arguments.has("notice")) {
          caller.run().notice(Text.fromJson(arguments.path("notice")));
        } else if (!arguments.isEmpty()) {
          codeNetwork.gateway.serve(arguments, backend(caller.run()), parts);
        }
        yield BooleanNode.valueOf(caller.origin() == CallContext.Origin.USER);
      }
      default ->
          throw new IagentException(
              "The kernel has no call named {0}.", "", Texts.cutEnd(name, 40));
    };
  }

  private JsonNode llm(JsonNode arguments, RunContext context) {
    BareRequest request = BareRequest.read(arguments.path("request"));
    JsonNode wanted = arguments.path("schema");
    String json = wanted.isTextual() ? wanted.asText() : wanted.toString();
    AnswerSchema schema =
        arguments.hasNonNull("schema") ? AnswerSchema.parse(json, "The schema") : null;
    BareRequest asked = schema == null ? request : request.withSchema(schema.json());
    Reply reply =
        runner.ask(asked, arguments.path("model").textValue(), "", Text.verbatim("llm"), context);
    Message.Assistant said = reply.message();
    ObjectNode value =
        outcome(said.calls(), reply.usage())
            .put("text", said.text())
            .put("cut_short", reply.cutShort())
            .set("message", ChatMessages.write(said));
    return schema == null || !said.calls().isEmpty()
        ? value
        : value.set("data", schema.value(said.text()));
  }

  private List<float[]> embed(List<String> texts, RunContext context) {
    List<float[]> vectors = embeddings.embed(texts, context);
    runner.listCode(context);
    return vectors;
  }

  private Gateway.Backend backend(RunContext context) {
    return new GatewayBackend(
        (request, askedFor, title, caller) -> runner.ask(request, null, askedFor, title, caller),
        texts -> embed(texts, context),
        settings,
        context,
        failure -> {},
        Text::english);
  }

  private JsonNode agent(JsonNode arguments, CallContext caller) {
    RunContext context = caller.run();
    ObjectNode flags = arguments.path("flags").deepCopy();
    // Overlapping tasks are fresh by default, since their order in a conversation would vary.
    if (!flags.hasNonNull("fresh") && !flags.hasNonNull("define")) {
      flags.put(
          "fresh",
          arguments.path("beside").asBoolean()
              || context.openCalls().size() > 1
              || !context.span().runs().isEmpty());
    }
    if (caller.offered() != null) {
      holdToTools(flags, caller.offered(), context);
    }
    if (context.span().runs().isEmpty()) {
      // What the code has written so far is not the task's, and so is not rewound with it.
      runner.cell().reportChanges(context);
    }
    return magics.agent(flags, arguments.path("task").asText(), context);
  }

  /** A run as code sees it. */
  public static ObjectNode asRun(RunReport run) {
    return outcome(run.calls(), run.totals().usage())
        .put("answer", run.answer())
        .put("steps", run.totals().steps())
        .put("max_steps", run.maxSteps())
        .put("cost", run.totals().usage().dollars());
  }

  private void holdToTools(ObjectNode flags, CallContext.Offered offered, RunContext context) {
    flags.forEachEntry(
        (name, value) -> {
          if (!value.isNull()
              && (!FLAGS_FOR_A_MODEL.contains(name)
                  || (name.equals("schema") && !value.isObject()))) {
            throw new IagentException(
                "Only the user's own code may use {0} in this way.",
                "Leave it out.", name.replace('-', '_'));
          }
        });
    AgentDefinition agent =
        flags.hasNonNull("as") ? agents.named(flags.path("as").asText()) : AgentDefinition.MAIN;
    if (flags.hasNonNull("tools")) {
      agent = agent.withTools(ToolChoice.parse(flags.path("tools").asText()));
    }
    List<String> allowed =
        tools.reachableBy(agent, context).stream()
            .filter(offered.names()::contains)
            .sorted()
            .toList();
    flags.put("tools", allowed.isEmpty() ? ToolChoice.NONE : String.join(",", allowed));
  }

  private JsonNode tool(String name, String arguments, CallContext caller) {
    // Wrong arguments from a model become a result. From code they raise, so check them first.
    ArgumentCheck.check(spec(tools, name, caller), arguments);
    CallContext.Offered offered = caller.offered();
    ToolResult result =
        offered == null
            ? tools.runForUser(tools.named(name, caller.run()), arguments, caller.run())
            : offered.runForModel(
                new ToolCall(UUID.randomUUID().toString(), name, arguments), caller.run());
    if (Texts.isCut(result.text())) {
      caller.run().notice(ToolRegistry.CUT);
    }
    return Json.object().put("ok", result.ok()).put("text", result.text());
  }

  /** The tool that is named, or else all of them. */
  static JsonNode describe(ToolRegistry tools, JsonNode arguments, CallContext caller) {
    String name = arguments.path("name").textValue();
    CallContext.Offered offered = caller.offered();
    List<ToolSpec> specs =
        name != null
            ? List.of(spec(tools, name, caller))
            : offered == null
                ? tools.known().specs()
                : offered.names().stream().map(offered::specOf).toList();
    return Json.array().addAll(specs.stream().map(CodeCalls::described).toList());
  }

  private static JsonNode described(ToolSpec spec) {
    return Json.object()
        .put("name", spec.name())
        .put("description", spec.description())
        .set("schema", spec.schema());
  }

  private static ToolSpec spec(ToolRegistry tools, String name, CallContext caller) {
    return caller.offered() == null
        ? tools.named(name, caller.run()).spec()
        : caller.offered().specOf(name);
  }

  private JsonNode input(JsonNode arguments, CallContext caller) {
    String prompt = arguments.path("prompt").asText();
    boolean hidden = arguments.path("hidden").asBoolean();
    if (caller.origin() != CallContext.Origin.USER || (hidden && !caller.person().isPresent())) {
      return Json.object().nullNode();
    }
    if (!hidden) {
      boolean isPrinted = arguments.path("printed").asBoolean();
      return Json.of(codeNetwork.input.answer(prompt, isPrinted, caller.run()).orElse(null));
    }
    String answer = caller.person().askAsWritten(prompt, Person.Echo.HIDDEN);
    settings.secrets().addPassword(answer.strip());
    return TextNode.valueOf(answer);
  }

  private static ObjectNode outcome(List<ToolCall> calls, Usage usage) {
    ObjectNode outcome = Json.object();
    ArrayNode listed = outcome.putArray("calls");
    for (ToolCall call : calls) {
      Optional<JsonNode> arguments = Json.parseObject(call.arguments());
      String error = "They are not a JSON object: " + Texts.cutEnd(call.arguments(), 200);
      listed
          .addObject()
          .put("id", call.id())
          .put("name", call.name())
          .put("error", arguments.isPresent() ? null : error)
          .set("arguments", arguments.orElseGet(Json::object));
    }
    outcome
        .putObject("usage")
        .put("input_tokens", usage.input())
        .put("output_tokens", usage.output())
        .put("cached_tokens", usage.cachedInput());
    return outcome;
  }
}
