package dev.iagent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.tool.methods.MethodTool;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** A tool of your own. */
public final class AgentTool {
  private final Tool internal;

  AgentTool(Tool internal) {
    this.internal = internal;
  }

  /**
   * Makes a tool from a function.
   *
   * @param name up to 64 ASCII letters, digits, _ and -
   * @param description tells the model when to use it
   * @param schema a JSON Schema of type object, for the arguments
   * @param function takes the arguments as strings, numbers, booleans, lists and maps, and returns
   *     the result; the message of any exception goes back to the model as an error
   * @throws AgentException if the name or the schema is wrong
   */
  public static AgentTool of(
      String name,
      String description,
      String schema,
      Function<Map<String, Object>, String> function) {
    checkName(name);
    JsonNode parsed = Json.parseOrMissing(schema);
    if (!parsed.path("type").asText().equals("object")) {
      throw new AgentException("The schema of " + name + " is not JSON with \"type\": \"object\".");
    }
    return new AgentTool(
        Tool.of(
            ToolSpec.of(name, description, parsed, ToolSpec.Risk.UNKNOWN),
            (arguments, context) ->
                invoke(() -> String.valueOf(function.apply(Json.toMap(arguments))))));
  }

  public String name() {
    return internal.spec().name();
  }

  public String description() {
    return internal.spec().description();
  }

  /** The JSON Schema of its arguments. */
  public String schema() {
    return internal.spec().schema().toString();
  }

  /** The methods under {@link ToolMethod} of an object, inherited ones too, by name. */
  static List<AgentTool> allOf(Object target) {
    Map<String, Method> marked = new TreeMap<>();
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.isAnnotationPresent(ToolMethod.class) && !method.isBridge()) {
          marked.putIfAbsent(method.getName() + List.of(method.getParameterTypes()), method);
        }
      }
    }
    if (marked.isEmpty()) {
      throw new AgentException(target.getClass().getName() + " has no method under @ToolMethod.");
    }
    return marked.values().stream().map(method -> ofMethod(method, target)).toList();
  }

  private static AgentTool ofMethod(Method method, Object target) {
    ToolMethod mark = Objects.requireNonNull(method.getAnnotation(ToolMethod.class));
    String name = mark.name().isEmpty() ? method.getName() : mark.name();
    checkName(name);
    Map<String, String> meanings = new LinkedHashMap<>();
    for (Parameter parameter : method.getParameters()) {
      ToolMethod.Param given = parameter.getAnnotation(ToolMethod.Param.class);
      String key = given == null || given.name().isEmpty() ? nameOf(parameter, name) : given.name();
      meanings.put(key, given == null ? "" : given.value());
    }
    method.setAccessible(true);
    var tool = new MethodTool(method, target, List.copyOf(meanings.keySet()));
    try {
      var spec =
          ToolSpec.of(
              name,
              mark.value(),
              tool.schema(meanings),
              ToolSpec.Risk.declared(mark.readOnly(), mark.approve()));
      return new AgentTool(Tool.of(spec, (arguments, context) -> invoke(tool.prepare(arguments))));
    } catch (IagentException e) {
      throw new AgentException(name + " is not a tool: " + e.getMessage());
    }
  }

  private static String nameOf(Parameter parameter, String tool) {
    if (!parameter.isNamePresent()) {
      throw new AgentException(
          "The parameters of "
              + tool
              + " have no names. Compile with -parameters, or give each a @ToolMethod.Param(name = …).");
    }
    return parameter.getName();
  }

  private static ToolResult invoke(Callable<String> call) {
    try {
      return ToolResult.ok(Text.of("done"), call.call());
    } catch (Exception e) {
      return ToolResult.failed(
          Text.of("error"),
          String.valueOf(e instanceof InvocationTargetException ? e.getCause() : e));
    }
  }

  private static void checkName(String name) {
    if (!name.matches("[\\w-]{1,64}")) {
      throw new AgentException(
          "A tool's name is 1 to 64 ASCII letters, digits, _ and -, not " + name + ".");
    }
  }

  Tool internal() {
    return internal;
  }
}
