package dev.iagent.tool.interpreters.jshell;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field of a record or a plain class, as JSON has it. Jackson's annotations rename, describe or
 * hide it. They are found by name, since Jackson is there only if the user has added it.
 */
record Property(Field field) {
  /** Whether a type is made of its fields. The JDK's are not, nor is one with a text of its own. */
  static boolean areOf(Class<?> type) {
    return type.isRecord()
        || (!type.getModule().isNamed()
            && Stream.of(type.getMethods())
                .anyMatch(
                    method ->
                        method.getName().equals("toString")
                            && method.getDeclaringClass() == Object.class));
  }

  /** In the order of their declaration. A private field counts only if it has a getter. */
  static List<Property> of(Class<?> type) {
    if (type.getModule().isNamed()) {
      return List.of();
    }
    Stream<Property> own =
        Stream.of(type.getDeclaredFields())
            .filter(field -> isData(field) && field.trySetAccessible())
            .map(Property::new)
            .filter(property -> property.marked("JsonIgnore").isEmpty());
    return Stream.concat(of(type.getSuperclass()).stream(), own).toList();
  }

  static Map<String, @Nullable Object> valuesOf(Object whole) {
    var values = new LinkedHashMap<String, @Nullable Object>();
    try {
      for (Property property : of(whole.getClass())) {
        values.put(property.name(), property.field.get(whole));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    return values;
  }

  String name() {
    return marked("JsonProperty").filter(name -> !name.isEmpty()).orElse(field.getName());
  }

  String description() {
    return marked("JsonPropertyDescription").orElse("");
  }

  private static boolean isData(Field field) {
    int modifiers = field.getModifiers();
    return (modifiers & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
        && !field.isSynthetic()
        && (!Modifier.isPrivate(modifiers)
            || Stream.of(field.getDeclaringClass().getMethods())
                .map(method -> method.getName().replaceFirst("^(get|is)(?=\\p{Lu})", ""))
                .anyMatch(field.getName()::equalsIgnoreCase));
  }

  private Optional<String> marked(String annotation) {
    try {
      for (Annotation mark : field.getAnnotations()) {
        Class<?> type = mark.annotationType();
        if (type.getName().equals("com.fasterxml.jackson.annotation." + annotation)) {
          return Optional.of(type.getMethod("value").invoke(mark).toString());
        }
      }
      return Optional.empty();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
