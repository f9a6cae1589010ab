package dev.iagent.tool.interpreters.jshell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.tool.methods.MethodTool;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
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

/** The methods that cells have marked as tools and hooks. */
final class MarkedMethods {
  private static final Pattern PARAM_TAG =
      Pattern.compile("(?s)@param\\s+(\\w+)\\s+(.*?)(?=\\*/|\\s@\\w)");
  private static final Pattern MARK = Pattern.compile("@(Before|After)?Tool\\b");

  private final JShell shell;
  private final Engine engine;
  private final Snippets snippets;
  private final Map<String, MethodTool> tools = new ConcurrentHashMap<>();
  private final Map<String, Method> hooks = new ConcurrentHashMap<>();

  MarkedMethods(JShell shell, Engine engine, Snippets snippets) {
    this.snippets = snippets;
    this.shell = shell;
    this.engine = engine;
  }

  /** Takes in those that a snippet has compiled, and gives their "define" messages. */
  List<ObjectNode> takeNew(Snippet latest) {
    if (latest instanceof MethodSnippet method && MARK.matcher(method.source()).find()) {
      // With other parameters it is an overload to JShell, and the old one would come back.
      marked(method.name()).filter(old -> !old.equals(method)).toList().forEach(shell::drop);
    }
    // A method is compiled again whenever something that it uses is declared; the last one counts.
    var newest = new LinkedHashMap<String, Method>();
    engine.takeMarkedMethods().stream()
        .filter(this::isDeclared)
        .forEach(method -> newest.put(method.getName(), method));
    try {
      return newest.values().stream().map(this::define).toList();
    } catch (Snippets.Failure refusal) {
      // Else it would be refused again whenever it is compiled or copied.
      shell.drop(latest);
      throw refusal;
    }
  }

  /** Converts the arguments now, and gives the call that is ready to be made. */
  Callable<String> call(JsonNode request) {
    try {
      return Objects.requireNonNull(tools.get(request.path("name").asText()))
          .prepare(request.path("arguments"));
    } catch (IagentException e) {
      throw new Snippets.Failure("error", e.getMessage());
    }
  }

  /** The same for a hook, which gives its verdict as JSON. */
  Callable<String> hook(JsonNode request) {
    Method method = Objects.requireNonNull(hooks.get(request.path("name").asText()));
    Notebook.Call call = Notebook.read(request.path("call"), Notebook.Call.class);
    return () -> {
      Object text =
          request.has("result")
              ? method.invoke(
                  null, call, Notebook.read(request.path("result"), Notebook.Result.class))
              : method.invoke(null, call);
      return Json.object()
          .put("text", Objects.toString(text, null))
          .set("arguments", Json.of(call.arguments()))
          .toString();
    };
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

  private ObjectNode define(Method method) {
    if (!Modifier.isStatic(method.getModifiers())) {
      throw refusal(method, "it needs an object. Make it static, or move it out of its class.");
    }
    method.setAccessible(true);
    Tool mark = method.getAnnotation(Tool.class);
    return (mark == null ? defineHook(method) : defineTool(method, mark))
        .put("function", method.getName());
  }

  private ObjectNode defineHook(Method method) {
    boolean before = method.isAnnotationPresent(BeforeTool.class);
    List<Class<?>> wanted =
        before ? List.of(Notebook.Call.class) : List.of(Notebook.Call.class, Notebook.Result.class);
    if (!List.of(method.getParameterTypes()).equals(wanted)) {
      throw refusal(method, "a hook takes " + (before ? "a Call." : "a Call and a Result."));
    }
    hooks.put(method.getName(), method);
    return Json.object().put("role", before ? "before" : "after").put("name", method.getName());
  }

  private ObjectNode defineTool(Method method, Tool mark) {
    var tool =
        new MethodTool(
            method, null, Stream.of(method.getParameters()).map(Parameter::getName).toList());
    var meanings = new HashMap<String, String>();
    PARAM_TAG
        .matcher(snippetOf(method).map(snippets::sourceOf).orElse(""))
        .results()
        .forEach(
            tag ->
                meanings.put(tag.group(1), tag.group(2).replaceAll("\n\\s*\\*?\\s*", " ").strip()));
    String name = mark.name().isEmpty() ? method.getName() : mark.name();
    ObjectNode message =
        Json.object()
            .put("role", "tool")
            .put("name", name)
            .put("description", mark.value())
            .put("read_only", mark.readOnly())
            .put("approve", mark.approve());
    try {
      message.set("schema", tool.schema(meanings));
    } catch (IagentException e) {
      throw refusal(method, e.getMessage());
    }
    tools.put(name, tool);
    return message;
  }

  private static Snippets.Failure refusal(Method method, String reason) {
    return new Snippets.Failure("not a tool", method.getName() + " is not a tool: " + reason);
  }
}
