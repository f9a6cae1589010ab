package dev.iagent.tool.interpreters.jshell;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a record or a plain class is made: a constructor is given some fields, and the rest are set.
 */
record Filling(Constructor<?> constructor, List<Field> given) {
  /** Throws an IllegalArgumentException if no constructor will do. */
  static Filling of(Class<?> type) {
    List<Field> fields =
        type.isRecord()
            ? Stream.of(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList()
            : Property.of(type).stream().map(Property::field).toList();
    return Stream.of(type.getDeclaredConstructors())
        .map(each -> new Filling(each, type.isRecord() ? fields : namedBy(each, fields)))
        .filter(Filling::fits)
        .min(Comparator.comparing(filling -> filling.given.size()))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    type.getSimpleName()
                        + " needs a constructor with no parameters, or with the names and types of its fields."));
  }

  Object make(Map<Field, @Nullable Object> values) throws ReflectiveOperationException {
    constructor.setAccessible(true);
    Object made = constructor.newInstance(given.stream().map(values::get).toArray());
    for (var value : values.entrySet()) {
      if (!given.contains(value.getKey())) {
        value.getKey().set(made, value.getValue());
      }
    }
    return made;
  }

  private boolean fits() {
    return given.stream()
        .map(Field::getType)
        .toList()
        .equals(List.of(constructor.getParameterTypes()));
  }

  private static List<Field> namedBy(Constructor<?> constructor, List<Field> fields) {
    return Stream.of(constructor.getParameters())
        .map(Parameter::getName)
        .flatMap(name -> fields.stream().filter(field -> field.getName().equals(name)))
        .toList();
  }
}
