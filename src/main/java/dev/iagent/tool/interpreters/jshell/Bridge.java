package dev.iagent.tool.interpreters.jshell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.lang.reflect.InvocationTargetException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** What snippets can reach of this program. It is static, as a snippet can be given no object. */
public final class Bridge {
  /** The notebook's variables, as text, numbers, lists and maps. */
  public static final Map<String, Object> variables =
      Collections.synchronizedMap(new LinkedHashMap<>());

  /** What the last of our own snippets has given. */
  static volatile String result = "";

  private static volatile Callable<String> pending = () -> "";

  private static volatile @Nullable KernelLink link;

  private Bridge() {}

  static void connect(KernelLink kernel) {
    link = kernel;
  }

  static void setVariables(JsonNode message) {
    variables.putAll(Json.toMap(message.path("variables")));
  }

  static KernelLink link() {
    return Objects.requireNonNull(link);
  }

  /** Runs the pending call. From a snippet, it is stopped and traced like any other code. */
  public static void call() throws Throwable {
    try {
      result = pending.call();
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }

  /** The snippet that runs {@code call}. */
  static String snippetFor(Callable<String> call) {
    pending = call;
    return Bridge.class.getName() + ".call();";
  }
}
