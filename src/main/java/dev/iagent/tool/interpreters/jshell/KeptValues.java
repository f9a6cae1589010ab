package dev.iagent.tool.interpreters.jshell;

import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import org.jspecify.annotations.Nullable;

/**
 * Carries a variable's value into each new class that JShell makes for it. After {@code var b = a +
 * 1}, JShell would else reset b whenever a is declared again, as by running its cell twice.
 */
final class KeptValues {
  private final Map<String, Field> latest = new HashMap<>();
  private final Set<String> lost = new LinkedHashSet<>();

  /** Takes a class that has been loaded, before any of its code runs. */
  void carryInto(Class<?> wrapper) throws IllegalAccessException {
    for (Field fresh :
        wrapper.getEnclosingClass() == null ? wrapper.getDeclaredFields() : new Field[0]) {
      Field old = latest.put(fresh.getName(), fresh);
      if (old == null || !old.trySetAccessible() || !fresh.trySetAccessible()) {
        continue;
      }
      if (old.getGenericType().equals(fresh.getGenericType())) {
        fresh.set(null, old.get(null));
        lost.remove(fresh.getName());
      } else if (old.get(null) != null) {
        lost.add(fresh.getName());
      }
    }
  }

  /** The value of a declared variable. */
  @Nullable Object of(String name) throws IllegalAccessException {
    Field field = Objects.requireNonNull(latest.get(name));
    field.setAccessible(true);
    return field.get(null);
  }

  /** Notes a variable that lost its value because something that it depends on has changed. */
  void follow(SnippetEvent event) {
    if (event.snippet() instanceof VarSnippet variable) {
      if (event.causeSnippet() == null) {
        lost.remove(variable.name());
      } else if (event.previousStatus().isDefined()
          && event.status() == Snippet.Status.RECOVERABLE_NOT_DEFINED) {
        lost.add(variable.name());
      }
    }
  }

  /** The variables whose values could not be kept, since the last call of this. */
  List<String> takeLost() {
    List<String> names = lost.stream().filter(name -> !name.startsWith("$")).toList();
    lost.clear();
    return names;
  }
}
