package dev.iagent.tool.interpreters.jshell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.tool.methods.MethodTool;
import dev.iagent.tool.methods.TypeSchemas;
import dev.iagent.util.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The notebook's model, agents and tools, which {@code %%java} cells have with no import. */
public final class Notebook {
  /** The notebook's tools. */
  @SuppressWarnings("ConstantField")
  public static final Tools tools = new Tools();

  private static final ObjectMapper MAPPER =
      new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);

  private Notebook() {}

  /** A request to the model, a task or a call could not be made or finished. */
  public static final class AgentException extends RuntimeException {
    AgentException(String message) {
      super(message);
    }
  }

  /**
   * A call of a tool that a model asks for. A hook may change its arguments; {@code error} says why
   * they cannot be read.
   */
  public record Call(
      String id, String name, Map<String, Object> arguments, @Nullable String error) {}

  /** What a tool gave. A tool that fails throws nothing. */
  public record Result(boolean ok, String text) {}

  /** Tokens read and written. */
  public record Usage(long inputTokens, long outputTokens, long cachedTokens) {}

  /**
   * What the model said to one request.
   *
   * @param message to add to your messages
   * @param data with a schema, the value that the text holds
   */
  public record Reply(
      String text,
      List<Call> calls,
      Map<String, Object> message,
      @Nullable Object data,
      Usage usage,
      boolean cutShort) {}

  /**
   * What came of a task.
   *
   * @param cost in US dollars; null if the model's price is not known
   */
  public record Run(
      String answer,
      int steps,
      int maxSteps,
      List<Call> calls,
      Usage usage,
      @Nullable Double cost,
      @Nullable Object data) {}

  /** Calls the notebook's tools. */
  public static final class Tools {
    private Tools() {}

    public Result call(String name, Map<String, ?> arguments) {
      return read(ask("tool", Map.of("name", name, "arguments", arguments)), Result.class);
    }

    public List<String> names() {
      return ask("tools", Map.of()).valueStream().map(tool -> tool.path("name").asText()).toList();
    }
  }

  public static Reply llm(String prompt) {
    return llm(prompt, Map.of());
  }

  public static Reply llm(String prompt, Map<String, ?> options) {
    return llm(List.of(Map.of("role", "user", "content", prompt)), options);
  }

  public static Reply llm(List<? extends Map<String, ?>> messages) {
    return llm(messages, Map.of());
  }

  /**
   * Sends the model one request, which holds just what you give. No tool is run.
   *
   * @param messages in the form of Chat Completions, whatever the provider
   * @param options system, tools (names or schemas), stop, schema (a map or a class), model,
   *     temperature and max_tokens
   */
  public static Reply llm(List<? extends Map<String, ?>> messages, Map<String, ?> options) {
    ObjectNode request = withSchema(options);
    ArrayNode all = request.putArray("messages");
    if (request.has("system")) {
      all.addObject().put("role", "system").set("content", request.remove("system"));
    }
    messages.forEach(message -> all.add(Json.of(message)));
    List<JsonNode> offered = request.path("tools").valueStream().map(Notebook::declared).toList();
    request.putArray("tools").addAll(offered);
    ObjectNode arguments = Json.object();
    Stream.of("model", "schema").forEach(name -> arguments.set(name, request.remove(name)));
    ObjectNode got = (ObjectNode) ask("llm", arguments.set("request", request));
    Reply reply = read(got, Reply.class);
    return new Reply(
        reply.text(),
        reply.calls(),
        reply.message(),
        data(got, options),
        reply.usage(),
        reply.cutShort());
  }

  /** A vector for each text, from the model that the setting embedding_model names. */
  public static List<double[]> embed(List<String> texts) {
    return ask("embed", Map.of("texts", texts))
        .valueStream()
        .map(vector -> read(vector, double[].class))
        .toList();
  }

  public static Run agent(String task) {
    return agent(task, Map.of());
  }

  /**
   * Runs a task as {@code %agent} does.
   *
   * @param flags its flags, as in {@code Map.of("name", "coder", "max_steps", 8)}
   */
  public static Run agent(String task, Map<String, ?> flags) {
    ObjectNode named = Json.object();
    withSchema(flags)
        .forEachEntry(
            (name, value) -> named.set(name.equals("name") ? "as" : name.replace('_', '-'), value));
    // JShell runs a snippet as a method of this name, which a thread of the user's is not inside.
    boolean beside =
        Stream.of(Thread.currentThread().getStackTrace())
            .noneMatch(frame -> frame.getMethodName().equals("do_it$"));
    JsonNode got = ask("agent", Map.of("task", task, "flags", named, "beside", beside));
    Run run = read(got, Run.class);
    return new Run(
        run.answer(),
        run.steps(),
        run.maxSteps(),
        run.calls(),
        run.usage(),
        run.cost(),
        data(got, flags));
  }

  private static ObjectNode withSchema(Map<String, ?> options) {
    var plain = new LinkedHashMap<String, Object>(options);
    if (options.get("schema") instanceof Class<?> type) {
      plain.put("schema", TypeSchemas.of(type));
    }
    return (ObjectNode) Json.of(plain);
  }

  private static @Nullable Object data(JsonNode got, Map<String, ?> options) {
    Class<?> type = options.get("schema") instanceof Class<?> given ? given : Object.class;
    return got.has("data") ? MethodTool.convert("data", got.path("data"), type) : null;
  }

  private static JsonNode declared(JsonNode tool) {
    if (!tool.isTextual()) {
      return tool.has("function")
          ? tool
          : Json.object().put("type", "function").set("function", tool);
    }
    ObjectNode found = (ObjectNode) ask("tools", Map.of("name", tool.asText())).path(0);
    return declared(found.set("parameters", found.remove("schema")));
  }

  private static JsonNode ask(String name, Object arguments) {
    try {
      return Bridge.link().call(name, Json.of(arguments), part -> {});
    } catch (KernelLink.Refused e) {
      throw new AgentException(String.valueOf(e.getMessage()));
    }
  }

  static <T> T read(JsonNode json, Class<T> type) {
    return MAPPER.convertValue(json, type);
  }
}
