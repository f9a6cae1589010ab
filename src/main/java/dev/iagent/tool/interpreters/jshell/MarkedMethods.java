package dev.iagent.tool.interpreters.jshell;

import dev.iagent.tool.interpreters.jshell.Notebook.AfterTool;
import dev.iagent.tool.interpreters.jshell.Notebook.BeforeTool;
import dev.iagent.tool.interpreters.jshell.Notebook.Tool;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.MethodSnippet;
import jdk.jshell.Snippet;
import org.jspecify.annotations.Nullable;

/** The methods that cells have marked as tools and hooks. */
final class MarkedMethods {
  private static final Pattern PARAM_TAG =
      Pattern.compile("(?s)@param\\s+(\\w+)\\s+(.*?)(?=\\*/|\\s@\\w)");
  private static final Pattern MARK = Pattern.compile("@(Before|After)?Tool\\b");

  private final JShell shell;
  private final Engine engine;
  private final Snippets snippets;
  private final Map<String, Method> tools = new ConcurrentHashMap<>();
  private final Map<String, Method> hooks = new ConcurrentHashMap<>();

  MarkedMethods(JShell shell, Engine engine, Snippets snippets) {
    this.snippets = snippets;
    this.shell = shell;
    this.engine = engine;
  }

  /**
   * Registers the tools and hooks that a snippet has compiled, and gives their "define" messages.
   */
  List<Map<String, Object>> takeNew(Snippet latest) {
    if (latest instanceof MethodSnippet method && MARK.matcher(method.source()).find()) {
      // With other parameters it is an overload to JShell, and the old one would come back.
      marked(method.name()).filter(old -> !old.equals(method)).toList().forEach(shell::drop);
    }
    // A method is compiled again whenever something that it uses is declared; the last one counts.
    var newest = new LinkedHashMap<String, Method>();
    engine.takeMethods().stream()
        .filter(method -> isMarked(method) && isDeclared(method))
        .forEach(method -> newest.put(method.getName(), method));
    try {
      return newest.values().stream().map(this::define).toList();
    } catch (Failure refusal) {
      // Else it would be refused again whenever it is compiled or copied.
      shell.drop(latest);
      throw refusal;
    }
  }

  /** Converts the arguments now, and gives the call that is ready to be made. */
  Callable<String> call(Fields request) {
    Method method = Objects.requireNonNull(tools.get(request.text("name")));
    var values = new ArrayList<@Nullable Object>();
    try {
      parameters(method)
          .forEach(
              (name, shape) -> values.add(shape.read(name, request.object("arguments").get(name))));
    } catch (IllegalArgumentException e) {
      throw new Failure("error", String.valueOf(e.getMessage()));
    }
    return () -> JsonWriter.asText(method.invoke(null, values.toArray()));
  }

  /** The same for a hook, which gives its verdict. */
  Callable<?> hook(Fields request) {
    Method method = Objects.requireNonNull(hooks.get(request.text("name")));
    Notebook.Call call = Notebook.Call.of(request.get("call"));
    return () -> {
      Object text =
          request.has("result")
              ? method.invoke(null, call, Notebook.Result.of(request.get("result")))
              : method.invoke(null, call);
      return text == null
          ? Map.of("arguments", call.arguments())
          : Map.of("arguments", call.arguments(), "text", text.toString());
    };
  }

  private static Map<String, Shape> parameters(Method method) {
    var shapes = new LinkedHashMap<String, Shape>();
    for (Parameter parameter : method.getParameters()) {
      shapes.put(parameter.getName(), Shape.of(parameter.getParameterizedType()));
    }
    return shapes;
  }

  private static boolean isMarked(Method method) {
    return Stream.of(Tool.class, BeforeTool.class, AfterTool.class)
        .anyMatch(method::isAnnotationPresent);
  }

  private boolean isDeclared(Method method) {
    return method.getDeclaringClass().isMemberClass()
        || snippetOf(method)
            .filter(snippet -> countParameters(snippet) == method.getParameterCount())
            .isPresent();
  }

  private static long countParameters(MethodSnippet snippet) {
    String types = snippet.parameterTypes();
    while (types.contains("<")) {
      types = types.replaceAll("<[^<>]*>", "");
    }
    return types.isBlank() ? 0 : types.chars().filter(character -> character == ',').count() + 1;
  }

  private Optional<MethodSnippet> snippetOf(Method method) {
    return marked(method.getName()).reduce((older, newer) -> newer);
  }

  private Stream<MethodSnippet> marked(String name) {
    return shell
        .methods()
        .filter(each -> each.name().equals(name) && MARK.matcher(each.source()).find());
  }

  private Map<String, Object> define(Method method) {
    if (!Modifier.isStatic(method.getModifiers())) {
      throw refusal(method, "it needs an object. Make it static, or move it out of its class.");
    }
    method.setAccessible(true);
    Tool mark = method.getAnnotation(Tool.class);
    var message = new HashMap<>(mark == null ? defineHook(method) : defineTool(method, mark));
    message.put("function", method.getName());
    return message;
  }

  private Map<String, Object> defineHook(Method method) {
    boolean before = method.isAnnotationPresent(BeforeTool.class);
    List<Class<?>> wanted =
        before ? List.of(Notebook.Call.class) : List.of(Notebook.Call.class, Notebook.Result.class);
    if (!List.of(method.getParameterTypes()).equals(wanted)) {
      throw refusal(method, "a hook takes " + (before ? "a Call." : "a Call and a Result."));
    }
    hooks.put(method.getName(), method);
    return Map.of("role", before ? "before" : "after", "name", method.getName());
  }

  private Map<String, Object> defineTool(Method method, Tool mark) {
    var meanings = new HashMap<String, String>();
    PARAM_TAG
        .matcher(snippetOf(method).map(snippets::sourceOf).orElse(""))
        .results()
        .forEach(
            tag ->
                meanings.put(tag.group(1), tag.group(2).replaceAll("\n\\s*\\*?\\s*", " ").strip()));
    String name = mark.name().isEmpty() ? method.getName() : mark.name();
    Map<String, Object> schema;
    try {
      schema = Shape.objectOf(parameters(method), part -> meanings.getOrDefault(part, ""));
    } catch (IllegalArgumentException e) {
      throw refusal(method, String.valueOf(e.getMessage()));
    }
    tools.put(name, method);
    return Map.of(
        "role",
        "tool",
        "name",
        name,
        "description",
        mark.value(),
        "schema",
        schema,
        "read_only",
        mark.readOnly(),
        "approve",
        mark.approve());
  }

  private static Failure refusal(Method method, String reason) {
    return new Failure("not a tool", method.getName() + " is not a tool: " + reason);
  }
}
