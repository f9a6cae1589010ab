package dev.iagent.tool.interpreters.jshell;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The notebook's model, agents and tools, and the cell's output, which Java cells have with no
 * import.
 */
public final class Notebook {
  /** The notebook's tools. */
  @SuppressWarnings("ConstantField")
  public static final Tools tools = new Tools();

  /** The notebook's variables, as text, numbers, lists and maps. */
  @SuppressWarnings("ConstantField")
  public static final Map<String, Object> variables =
      Collections.synchronizedMap(new LinkedHashMap<>());

  /** The names in {@code variables} that are not yet declared as Java variables. */
  static final Set<String> undeclared = ConcurrentHashMap.newKeySet();

  static final String DISPLAY_ID = "iagent-display-";

  private Notebook() {}

  /** Makes a method in a cell a tool. */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  public @interface Tool {
    /** What the model is told that the tool does. */
    String value();

    /** The tool's name, if it is not the method's. */
    String name() default "";

    /** Whether a call changes nothing. */
    boolean readOnly() default false;

    /** Whether the user is asked before each of an agent's calls. */
    boolean approve() default false;
  }

  /**
   * Has a method {@code String f(Call call)} run before each of an agent's calls. Text that it
   * returns, or an exception, refuses the call.
   */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  public @interface BeforeTool {}

  /**
   * Has a method {@code String f(Call call, Result result)} run after each of an agent's calls.
   * Text that it returns replaces the result.
   */
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.METHOD)
  public @interface AfterTool {}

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
      String id, String name, Map<String, Object> arguments, @Nullable String error) {
    static Call of(@Nullable Object json) {
      Fields call = Fields.of(json);
      return new Call(
          call.text("id"),
          call.text("name"),
          call.object("arguments").all(),
          (String) call.get("error"));
    }
  }

  /** What a tool gave. A tool that fails throws nothing. */
  public record Result(boolean ok, String text) {
    static Result of(@Nullable Object json) {
      return new Result(Fields.of(json).isTrue("ok"), Fields.of(json).text("text"));
    }
  }

  /** Tokens read and written. */
  public record Usage(long inputTokens, long outputTokens, long cachedTokens) {
    static Usage of(Fields usage) {
      return new Usage(
          usage.number("input_tokens"),
          usage.number("output_tokens"),
          usage.number("cached_tokens"));
    }
  }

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
      @Nullable Object data) {
    static Run of(Fields got, @Nullable Object data) {
      return new Run(
          got.text("answer"),
          (int) got.number("steps"),
          (int) got.number("max_steps"),
          got.list("calls").stream().map(Call::of).toList(),
          Usage.of(got.object("usage")),
          got.get("cost") instanceof Number cost ? cost.doubleValue() : null,
          data);
    }
  }

  /** Calls the notebook's tools. */
  public static final class Tools {
    private Tools() {}

    /** Runs a tool, as {@code %tool} does. */
    public Result call(String name, Map<String, ?> arguments) {
      return Result.of(ask("tool", Map.of("name", name, "arguments", arguments)));
    }

    public List<String> names() {
      return askForList("tools", Map.of()).map(tool -> Fields.of(tool).text("name")).toList();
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
    Map<String, Object> request = withSchema(options);
    var all = new ArrayList<Map<String, ?>>(messages);
    if (request.containsKey("system")) {
      all.add(0, Map.of("role", "system", "content", request.remove("system")));
    }
    request.put("messages", all);
    Object offered = JsonWriter.plain(request.getOrDefault("tools", List.of()));
    request.put(
        "tools",
        (offered instanceof Collection<?> several ? several.stream() : Stream.of(offered))
            .map(Notebook::declared)
            .toList());
    var arguments = new HashMap<String, @Nullable Object>(Map.of("request", request));
    Stream.of("model", "schema").forEach(name -> arguments.put(name, request.remove(name)));
    Fields got = Fields.of(ask("llm", arguments));
    return new Reply(
        got.text("text"),
        got.list("calls").stream().map(Call::of).toList(),
        got.object("message").all(),
        data(got, options),
        Usage.of(got.object("usage")),
        got.isTrue("cut_short"));
  }

  /** Given a class, such as a record's, it gives the answer as one of those. */
  public static <T> T llm(String prompt, Class<T> type) {
    return llm(prompt, type, Map.of());
  }

  public static <T> T llm(String prompt, Class<T> type, Map<String, ?> options) {
    return answerAs(type, options, all -> llm(prompt, all));
  }

  public static <T> T llm(List<? extends Map<String, ?>> messages, Class<T> type) {
    return answerAs(type, Map.of(), all -> llm(messages, all));
  }

  /** A vector for each text, from the model that the setting embedding_model names. */
  public static List<double[]> embed(List<String> texts) {
    Shape vector = Shape.of(double[].class);
    return askForList("embed", Map.of("texts", texts))
        .map(each -> typed(vector.read("a vector", each), double[].class))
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
    var named = new HashMap<String, Object>();
    withSchema(flags)
        .forEach(
            (name, value) -> named.put(name.equals("name") ? "as" : name.replace('_', '-'), value));
    Fields got =
        Fields.of(
            ask("agent", Map.of("task", task, "flags", named, "beside", Engine.isOnUsersThread())));
    return Run.of(got, data(got, flags));
  }

  /** Given a class, such as a record's, it gives the answer as one of those. */
  public static <T> T agent(String task, Class<T> type) {
    return agent(task, type, Map.of());
  }

  public static <T> T agent(String task, Class<T> type, Map<String, ?> flags) {
    return type == String.class
        ? type.cast(agent(task, flags).answer())
        : typed(agent(task, asking(type, flags)).data(), type);
  }

  /**
   * Shows a value under the cell. A BufferedImage is a picture, and a list of records a table.
   *
   * @param types what the text, bytes or file is, such as "text/html" or "image/png"
   * @return a name for {@code updateDisplay}
   */
  public static String display(@Nullable Object value, String... types) {
    String id = DISPLAY_ID + UUID.randomUUID();
    show("display_data", id, Rendering.of(value, types));
    return id;
  }

  /** Puts another value in the place of one that {@code display} has shown. */
  public static void updateDisplay(String id, @Nullable Object value, String... types) {
    show("update_display_data", id, Rendering.of(value, types));
  }

  /** What {@code display} would show, to be the last value of a cell. */
  public static Object render(@Nullable Object value, String... types) {
    return Rendering.of(value, types);
  }

  /** Short for {@code System.out.printf}. */
  @SuppressWarnings("AnnotateFormatMethod")
  public static void printf(String format, Object... arguments) {
    System.out.printf(format, arguments);
  }

  private static void show(String kind, String id, Rendering shown) {
    Bridge.link()
        .show(
            kind,
            Map.of(
                "data",
                shown.forms(),
                "metadata",
                Map.of(),
                "transient",
                Map.of("display_id", id)));
  }

  /** A String is the reply as it stands. Asking for a JSON string would refuse plain words. */
  private static <T> T answerAs(
      Class<T> type, Map<String, ?> options, Function<Map<String, ?>, Reply> llm) {
    return type == String.class
        ? type.cast(llm.apply(options).text())
        : typed(llm.apply(asking(type, options)).data(), type);
  }

  private static Map<String, ?> asking(Class<?> type, Map<String, ?> options) {
    var all = new HashMap<String, Object>(options);
    all.put("schema", type);
    return all;
  }

  @SuppressWarnings("unchecked") // Class.cast would refuse an Integer for int.class.
  private static <T> T typed(@Nullable Object data, Class<T> type) {
    if (data == null) {
      throw new AgentException("The model's reply holds no " + type.getSimpleName() + ".");
    }
    return (T) data;
  }

  private static Map<String, Object> withSchema(Map<String, ?> options) {
    var plain = new LinkedHashMap<String, Object>(options);
    if (options.get("schema") instanceof Class<?> type) {
      plain.put("schema", Shape.of(type).schema);
    }
    return plain;
  }

  private static @Nullable Object data(Fields got, Map<String, ?> options) {
    return options.get("schema") instanceof Class<?> type && got.has("data")
        ? Shape.of(type).read("the answer", got.get("data"))
        : got.get("data");
  }

  private static Object declared(Object tool) {
    if (tool instanceof String name) {
      Fields found = Fields.of(askForList("tools", Map.of("name", name)).toList().get(0));
      return declared(
          Map.of(
              "name",
              name,
              "description",
              found.text("description"),
              "parameters",
              found.object("schema").all()));
    }
    return Fields.of(tool).has("function") ? tool : Map.of("type", "function", "function", tool);
  }

  private static Stream<?> askForList(String name, Map<String, ?> arguments) {
    return ((List<?>) Objects.requireNonNull(ask(name, arguments))).stream();
  }

  static @Nullable Object ask(String name, Map<String, ?> arguments) {
    Fields answer = Bridge.link().call(name, arguments);
    if (answer.has("error")) {
      throw new AgentException(answer.text("error"));
    }
    if (answer.has("cancelled")) {
      throw new CancellationException("The call was interrupted.");
    }
    takeVariables(answer);
    return answer.get("value");
  }

  static void takeVariables(Fields message) {
    variables.putAll(message.object("variables").all());
    undeclared.addAll(message.object("variables").all().keySet());
  }
}
