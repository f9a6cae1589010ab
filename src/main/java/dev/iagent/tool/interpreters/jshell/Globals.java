package dev.iagent.tool.interpreters.jshell;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.SourceVersion;
import jdk.jshell.JShell;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/** What the kernel gives the cells' variables, and asks about them. */
public final class Globals {
  private static volatile Fields checked = Fields.of(null);

  private final JShell shell;
  private final Engine engine;
  private final Snippets snippets;

  /** What {@code %check java} claims. */
  public interface Claim {
    boolean holds(Notebook.Run run) throws Exception;
  }

  Globals(JShell shell, Engine engine, Snippets snippets) {
    this.shell = shell;
    this.engine = engine;
    this.snippets = snippets;
  }

  /** Called by a snippet. */
  public static boolean test(Claim claim) throws Exception {
    return claim.holds(Notebook.Run.of(checked, checked.get("data")));
  }

  /**
   * Declares each variable that the notebook has set since the last time. One of the user's keeps
   * its type, or the methods that use it would no longer compile.
   */
  void declareNew() {
    for (String name : List.copyOf(Notebook.undeclared)) {
      Notebook.undeclared.remove(name);
      if (!SourceVersion.isName(name) || Set.of("tools", "variables").contains(name)) {
        continue;
      }
      String type = typeOf(Notebook.variables.get(name));
      String read = Notebook.class.getName() + ".variables.get(\"" + name + "\");";
      VarSnippet old = declared(name).orElse(null);
      if (old == null || old.source().endsWith(read) || old.typeName().equals(type)) {
        snippets.declare(type + " " + name + " = (" + type + ") " + read);
      } else {
        System.err.printf(
            "Your %s %s stays as it is. The notebook's is variables.get(\"%2$s\").%n",
            old.typeName(), name);
      }
    }
  }

  /** The values of some names, as text or JSON. It compiles nothing, so a cell may be running. */
  Map<String, ?> look(Fields request) throws IllegalAccessException {
    var values = new HashMap<String, String>();
    for (Object each : request.list("names")) {
      String name = String.valueOf(each);
      if (declared(name).isPresent() && !Notebook.undeclared.contains(name)) {
        Object value = engine.values.of(name);
        values.put(name, value == null ? "null" : JsonWriter.asText(value));
      }
    }
    return Map.of("values", values);
  }

  Map<String, ?> check(Fields request) {
    checked = request.object("run");
    Object holds =
        evaluate(
            Globals.class.getName() + ".test(run -> (boolean) (" + request.text("code") + "\n))");
    return Map.of("holds", Boolean.TRUE.equals(holds), "text", String.valueOf(holds));
  }

  /** Evaluates Jupyter's user_expressions. */
  Map<String, ?> report(Fields request) {
    var values = new LinkedHashMap<String, Object>();
    request
        .object("all")
        .all()
        .forEach((name, code) -> values.put(name, report(String.valueOf(code))));
    return values;
  }

  private Map<String, ?> report(String expression) {
    try {
      return Map.of(
          "status", "ok", "data", Rendering.of(evaluate(expression)).forms(), "metadata", Map.of());
    } catch (Failure failure) {
      Fields error = Fields.of(failure.toJson());
      return Map.of(
          "status",
          "error",
          "ename",
          error.text("name"),
          "evalue",
          error.text("message"),
          "traceback",
          error.list("traceback"));
    }
  }

  private @Nullable Object evaluate(String expression) {
    return snippets.runCell(expression, 0, snippet -> {});
  }

  private Optional<VarSnippet> declared(String name) {
    return shell
        .variables()
        .filter(each -> each.name().equals(name) && shell.status(each).isDefined())
        .findFirst();
  }

  private static String typeOf(@Nullable Object value) {
    if (value instanceof Map) {
      return "java.util.Map<String, Object>";
    }
    return value instanceof List
        ? "java.util.List<Object>"
        : value == null ? "Object" : value.getClass().getName().replace("java.lang.", "");
  }
}
