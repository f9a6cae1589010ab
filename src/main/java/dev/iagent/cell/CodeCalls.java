package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.ArgumentCheck;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Usage;
import dev.iagent.grammar.CellParser.Command;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.ChatMessages;
import dev.iagent.model.api.Gateway;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Embeddings;
import dev.iagent.session.ToolChoice;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.data.AnswerSchema;
import dev.iagent.session.settings.Setting;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers what code asks of the kernel, by the paths that the magics take. What a model's code asks
 * is held to that model's tools.
 *
 * @param magics runs one of ours, or says that it is IPython's
 */
record CodeCalls(RunningCell cell, BiPredicate<Command, RunningCell> magics) implements Callbacks {
  private static final Set<String> FLAGS_FOR_A_MODEL =
      Set.of("as", "tools", "max-steps", "temperature", "max-tokens", "fresh", "schema");

  @Override
  public JsonNode answer(
      String name, JsonNode arguments, CallContext caller, Consumer<JsonNode> parts) {
    return switch (name) {
      case "llm" -> llm(Json.mapText(arguments, cell.session().secrets()::mask), caller.run());
      case "embed" ->
          Json.of(
              embed(
                  arguments.path("texts").valueStream().map(JsonNode::asText).toList(),
                  caller.run()));
      case "agent" -> agent(arguments, caller);
      case "tool" ->
          tool(arguments.path("name").asText(), arguments.path("arguments").toString(), caller);
      case "tools" -> tools(arguments.path("name").textValue(), caller);
      case "input" -> input(arguments, caller);
      case "magic" ->
          BooleanNode.valueOf(
              caller.origin() == CallContext.Origin.USER
                  && magics.test(
                      new Command(
                          arguments.path("name").asText(), arguments.path("line").asText(), null),
                      cell.in(caller.run())));
      case "http" -> {
        cell.session().lasting().gateway().serve(arguments, backend(caller.run()), parts);
        yield BooleanNode.TRUE;
      }
      default ->
          throw new IagentException(
              "The kernel has no call named " + Texts.cutEnd(name, 40) + ".", "");
    };
  }

  private JsonNode llm(JsonNode arguments, RunContext context) {
    BareRequest request = BareRequest.read(arguments.path("request"));
    JsonNode wanted = arguments.path("schema");
    AnswerSchema schema =
        arguments.hasNonNull("schema")
            ? AnswerSchema.parse(AgentMagic.asTyped(wanted), "The schema")
            : null;
    Reply reply =
        cell.runner()
            .ask(
                schema == null ? request : request.withSchema(schema.json()),
                arguments.path("model").textValue(),
                "",
                "llm",
                context);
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
    Embeddings embeddings = cell.session().embeddings();
    List<float[]> vectors = embeddings.embed(texts, context);
    context.emit(new Event.Embedded(texts.size(), embeddings.model().orElseThrow()));
    return vectors;
  }

  private Gateway.Backend backend(RunContext context) {
    return new Gateway.Backend() {
      @Override
      public Reply reply(BareRequest request, String askedFor, Consumer<Event> events) {
        String title =
            askedFor.isEmpty() ? "gateway" : "gateway, in place of " + Texts.cutEnd(askedFor, 60);
        return cell.runner()
            .ask(
                request,
                null,
                askedFor,
                title,
                context.watchedBy(stamped -> events.accept(stamped.event())));
      }

      @Override
      public List<float[]> embed(List<String> texts) {
        return CodeCalls.this.embed(texts, context);
      }

      @Override
      public String modelName() {
        return cell.settings().text(Setting.MODEL).orElse("iagent");
      }
    };
  }

  private JsonNode agent(JsonNode arguments, CallContext caller) {
    RunContext context = caller.run();
    ObjectNode flags = arguments.path("flags").deepCopy();
    // Which of two overlapping tasks came first would differ from run to run.
    if (!flags.hasNonNull("fresh") && !flags.hasNonNull("define")) {
      flags.put(
          "fresh",
          arguments.path("beside").asBoolean()
              || context.openCalls().size() > 1
              || !context.run().path().isEmpty());
    }
    if (caller.offered() != null) {
      holdToTools(flags, caller.offered(), context);
    }
    if (context.run().path().isEmpty()) {
      // What the code has written so far is not the task's, and so is not rewound with it.
      cell.session().workbench().reportChanges(cell.transaction().run(), context);
    }
    var magic = new AgentMagic();
    AgentMagic.Outcome done =
        magic.perform(magic.invocation(flags, arguments.path("task").asText()), cell.in(context));
    return asRun(done.report()).set("data", done.data());
  }

  /** A run as code sees it. */
  static ObjectNode asRun(RunReport run) {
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
                "Only the user's own code may use " + name.replace('-', '_') + " in this way.",
                "Leave it out.");
          }
        });
    AgentDefinition agent =
        flags.hasNonNull("as")
            ? cell.session().agents().named(flags.path("as").asText())
            : AgentDefinition.MAIN;
    if (flags.hasNonNull("tools")) {
      agent = agent.withTools(ToolChoice.parse(flags.path("tools").asText()));
    }
    List<String> allowed =
        cell.session().tools().reachableBy(agent, context).stream()
            .filter(offered.names()::contains)
            .sorted()
            .toList();
    flags.put("tools", allowed.isEmpty() ? ToolChoice.NONE : String.join(",", allowed));
  }

  private JsonNode tool(String name, String arguments, CallContext caller) {
    // A model's slips become results. Those of code raise, so they are looked for first.
    ArgumentCheck.check(spec(name, caller), arguments);
    ToolRegistry tools = cell.session().tools();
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

  private JsonNode tools(@Nullable String name, CallContext caller) {
    CallContext.Offered offered = caller.offered();
    List<ToolSpec> specs =
        name != null
            ? List.of(spec(name, caller))
            : offered == null
                ? cell.session().tools().known().specs()
                : offered.names().stream().map(offered::specOf).toList();
    ArrayNode all = Json.array();
    specs.forEach(
        spec ->
            all.addObject()
                .put("name", spec.name())
                .put("description", spec.description())
                .set("schema", spec.schema()));
    return all;
  }

  private ToolSpec spec(String name, CallContext caller) {
    return caller.offered() == null
        ? cell.session().tools().named(name, caller.run()).spec()
        : caller.offered().specOf(name);
  }

  private JsonNode input(JsonNode arguments, CallContext caller) {
    if (caller.origin() != CallContext.Origin.USER || !caller.person().isPresent()) {
      return Json.object().nullNode();
    }
    boolean hidden = arguments.path("hidden").asBoolean();
    String answer =
        caller
            .person()
            .askAsWritten(
                arguments.path("prompt").asText(), hidden ? Person.Echo.HIDDEN : Person.Echo.SHOWN);
    if (hidden) {
      cell.session().secrets().addPassword(answer.strip());
    }
    return TextNode.valueOf(answer);
  }

  private static ObjectNode outcome(List<ToolCall> calls, Usage usage) {
    ObjectNode outcome = Json.object();
    ArrayNode listed = outcome.putArray("calls");
    calls.forEach(
        call ->
            listed
                .addObject()
                .put("id", call.id())
                .put("name", call.name())
                .put(
                    "error",
                    Json.parseObject(call.arguments()).isPresent()
                        ? null
                        : "They are not a JSON object: " + Texts.cutEnd(call.arguments(), 200))
                .set("arguments", Json.parseObject(call.arguments()).orElseGet(Json::object)));
    outcome
        .putObject("usage")
        .put("input_tokens", usage.input())
        .put("output_tokens", usage.output())
        .put("cached_tokens", usage.cachedInput());
    return outcome;
  }
}
