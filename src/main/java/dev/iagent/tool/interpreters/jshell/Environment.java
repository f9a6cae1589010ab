package dev.iagent.tool.interpreters.jshell;

import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Changes what {@code System.getenv} gives. Java has no way but reflection, on java.lang. */
final class Environment {
  private Environment() {}

  /** A null value takes the variable away. */
  static void set(String name, @Nullable String value) throws ReflectiveOperationException {
    for (Map<String, String> variables : writable()) {
      variables.compute(name, (same, old) -> value);
    }
  }

  @SuppressWarnings("unchecked") // As the JDK declares them.
  private static List<Map<String, String>> writable() throws ReflectiveOperationException {
    if (File.separatorChar == '\\') {
      return List.of(
          (Map<String, String>) field("theEnvironment"),
          (Map<String, String>) field("theCaseInsensitiveEnvironment"));
    }
    // Elsewhere the map holds bytes, and this view turns text into them.
    Constructor<?> view =
        Class.forName("java.lang.ProcessEnvironment$StringEnvironment").getConstructor(Map.class);
    view.setAccessible(true);
    return List.of((Map<String, String>) view.newInstance(field("theEnvironment")));
  }

  private static Object field(String name) throws ReflectiveOperationException {
    Field field = Class.forName("java.lang.ProcessEnvironment").getDeclaredField(name);
    field.setAccessible(true);
    return field.get(null);
  }
}
