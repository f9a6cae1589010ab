package dev.iagent.tool.interpreters.jshell;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.net.URI;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Java type as JSON has it: its schema, and how a value of it is made from what {@link
 * JsonReader} gives. A schema has no references, since some servers refuse those.
 */
final class Shape {
  /** Makes a value from JSON that is not null. */
  private interface Maker {
    Object make(Object json) throws ReflectiveOperationException;
  }

  /** What the type variables stand for, and the classes that hold this one. */
  private record Scope(Map<Type, Shape> variables, List<Class<?>> outer) {}

  final Map<String, Object> schema = new LinkedHashMap<>();
  private final Class<?> type;
  private final Maker maker;

  private Shape(Class<?> type, String jsonType, Maker maker) {
    this.type = type;
    this.maker = maker;
    with("type", jsonType.isEmpty() ? null : jsonType);
  }

  /** Throws an IllegalArgumentException that names a type which JSON cannot carry. */
  static Shape of(Type type) {
    return of(type, new Scope(Map.of(), List.of()));
  }

  /** An object whose properties are these, as a tool's parameters are. */
  static Map<String, Object> objectOf(Map<String, Shape> parts, Function<String, String> meaning) {
    var properties = new LinkedHashMap<String, Object>();
    parts.forEach(
        (name, part) -> {
          var own = new LinkedHashMap<>(part.schema);
          if (!meaning.apply(name).isEmpty()) {
            own.put("description", meaning.apply(name));
          }
          properties.put(name, own);
        });
    List<String> required =
        parts.entrySet().stream()
            .filter(part -> part.getValue().type != Optional.class)
            .map(Map.Entry::getKey)
            .toList();
    return new Shape(Map.class, "object", json -> json)
        .with("properties", properties)
        .with("required", required.isEmpty() ? null : required)
        .schema;
  }

  /** {@code name} is what an error calls the value. */
  @Nullable Object read(String name, @Nullable Object json) {
    try {
      if (json == null && type.isPrimitive()) {
        throw new IllegalArgumentException("it is missing.");
      }
      return json != null ? maker.make(json) : type == Optional.class ? Optional.empty() : null;
    } catch (ReflectiveOperationException | RuntimeException e) {
      Throwable cause =
          e instanceof InvocationTargetException thrown ? thrown.getTargetException() : e;
      throw new IllegalArgumentException(
          "The value of " + name + " does not fit: " + cause.getMessage(), cause);
    }
  }

  /** A model leaves a field out, or just as often writes null. */
  private Shape orNull() {
    return new Shape(type, "", maker).with("anyOf", List.of(schema, Map.of("type", "null")));
  }

  private Shape with(String keyword, @Nullable Object value) {
    if (value != null) {
      schema.put(keyword, value);
    }
    return this;
  }

  private static Shape of(Type type, Scope scope) {
    if (type instanceof ParameterizedType generic) {
      return of(
          (Class<?>) generic.getRawType(),
          Stream.of(generic.getActualTypeArguments()).map(each -> of(each, scope)).toList(),
          scope);
    } else if (type instanceof Class<?> plain) {
      return of(
          plain, Stream.of(plain.getTypeParameters()).map(any -> of(Object.class)).toList(), scope);
    } else if (type instanceof WildcardType wildcard) {
      return of(wildcard.getUpperBounds()[0], scope);
    }
    return Optional.ofNullable(scope.variables.get(type)).orElseThrow(() -> refusal(type));
  }

  private static Shape of(Class<?> type, List<Shape> arguments, Scope scope) {
    if (type == Object.class) {
      return new Shape(type, "", json -> json);
    } else if (type == Optional.class) {
      Shape inner = arguments.get(0);
      var optional = new Shape(type, "", json -> Optional.of(inner.maker.make(json)));
      optional.schema.putAll(inner.schema);
      return optional;
    } else if (type.isArray()) {
      Shape item = of(type.getComponentType(), scope);
      return listOf(type, item, items -> array(item.type, items));
    } else if (Collection.class.isAssignableFrom(type) && arguments.size() == 1) {
      return listOf(type, arguments.get(0), items -> container(type, Collection.class, items));
    } else if (Map.class.isAssignableFrom(type) && arguments.size() == 2) {
      return mapOf(type, arguments.get(0), arguments.get(1));
    } else if (type.isPrimitive() || type.isEnum() || type.getModule().isNamed()) {
      return scalar(type);
    }
    return fieldsOf(type, arguments, scope);
  }

  private static Shape scalar(Class<?> type) {
    if (type.isEnum()) {
      List<?> constants = List.of(type.getEnumConstants());
      List<String> names = constants.stream().map(JsonWriter::asText).toList();
      return text(type, name -> type.getEnumConstants()[indexIn(names, name)]).with("enum", names);
    }
    return switch (MethodType.methodType(type).wrap().returnType().getName()) {
      case "java.lang.String", "java.lang.CharSequence" -> text(type, text -> text);
      case "java.lang.Character" ->
          text(type, Shape::character).with("minLength", 1).with("maxLength", 1);
      case "java.lang.Boolean" ->
          new Shape(
              type, "boolean", json -> indexIn(List.of("false", "true"), json.toString()) == 1);
      case "java.lang.Byte" -> number(type, "integer", BigDecimal::byteValueExact);
      case "java.lang.Short" -> number(type, "integer", BigDecimal::shortValueExact);
      case "java.lang.Integer" -> number(type, "integer", BigDecimal::intValueExact);
      case "java.lang.Long" -> number(type, "integer", BigDecimal::longValueExact);
      case "java.math.BigInteger" -> number(type, "integer", BigDecimal::toBigIntegerExact);
      case "java.lang.Float" -> number(type, "number", BigDecimal::floatValue);
      case "java.lang.Double" -> number(type, "number", BigDecimal::doubleValue);
      case "java.math.BigDecimal", "java.lang.Number" -> number(type, "number", exact -> exact);
      case "java.net.URI" -> text(type, URI::create).with("format", "uri");
      case "java.util.UUID" -> text(type, UUID::fromString).with("format", "uuid");
      case "java.time.ZoneId" -> text(type, ZoneId::of);
      case "java.time.LocalDate" -> time(type).with("format", "date");
      case "java.time.OffsetTime" -> time(type).with("format", "time");
      case "java.time.Duration", "java.time.Period" -> time(type).with("format", "duration");
      case "java.time.Year", "java.time.YearMonth", "java.time.MonthDay" -> time(type);
      case "java.time.Instant", "java.time.OffsetDateTime", "java.time.ZonedDateTime" ->
          time(type).with("format", "date-time");
      // A model that is asked for a time adds a zone, which these formats let through.
      case "java.time.LocalTime" ->
          text(type, text -> LocalTime.parse(text, DateTimeFormatter.ISO_TIME))
              .with("format", "time");
      case "java.time.LocalDateTime" ->
          text(type, text -> LocalDateTime.parse(text, DateTimeFormatter.ISO_DATE_TIME))
              .with("format", "date-time");
      default -> throw refusal(type);
    };
  }

  private static Shape text(Class<?> type, Function<String, Object> parse) {
    return new Shape(type, "string", json -> parse.apply(JsonWriter.asText(json)));
  }

  private static Shape number(Class<?> type, String jsonType, Function<BigDecimal, Object> narrow) {
    return new Shape(type, jsonType, json -> narrow.apply(new BigDecimal(json.toString())));
  }

  private static Shape time(Class<?> type) {
    return new Shape(
        type,
        "string",
        json -> type.getMethod("parse", CharSequence.class).invoke(null, json.toString()));
  }

  private static char character(String text) {
    if (text.length() != 1) {
      throw new IllegalArgumentException(text + " is not one character.");
    }
    return text.charAt(0);
  }

  private static int indexIn(List<String> choices, String choice) {
    if (!choices.contains(choice)) {
      throw new IllegalArgumentException(choice + " is not one of " + choices + ".");
    }
    return choices.indexOf(choice);
  }

  private static Shape listOf(Class<?> type, Shape item, Maker collect) {
    Maker maker =
        json -> {
          var items = new ArrayList<@Nullable Object>();
          ((List<?>) json)
              .forEach(each -> items.add(item.read("item " + (items.size() + 1), each)));
          return collect.make(items);
        };
    return new Shape(type, "array", maker).with("items", item.schema);
  }

  private static Object array(Class<?> itemType, Object list) {
    List<?> items = (List<?>) list;
    Object array = Array.newInstance(itemType, items.size());
    IntStream.range(0, items.size()).forEach(i -> Array.set(array, i, items.get(i)));
    return array;
  }

  private static Shape mapOf(Class<?> type, Shape key, Shape value) {
    Maker maker =
        json -> {
          var entries = new LinkedHashMap<@Nullable Object, @Nullable Object>();
          ((Map<?, ?>) json)
              .forEach(
                  (name, each) ->
                      entries.put(key.read("a key", name), value.read(name.toString(), each)));
          return container(type, Map.class, entries);
        };
    return new Shape(type, "object", maker)
        .with("additionalProperties", value.schema.isEmpty() ? null : value.schema);
  }

  /** A copy in the class that is asked for, or in the usual class of that interface. */
  private static Object container(Class<?> type, Class<?> family, Object items)
      throws ReflectiveOperationException {
    return Stream.of(
            ArrayList.class,
            LinkedHashSet.class,
            TreeSet.class,
            ArrayDeque.class,
            LinkedHashMap.class,
            TreeMap.class)
        .<Class<?>>map(usual -> usual)
        .filter(type::isAssignableFrom)
        .findFirst()
        .orElse(type)
        .getConstructor(family)
        .newInstance(items);
  }

  private static Shape fieldsOf(Class<?> type, List<Shape> arguments, Scope scope) {
    if (scope.outer.contains(type)) {
      throw new IllegalArgumentException(
          type.getSimpleName() + " holds itself. Take a type that does not.");
    }
    if (Modifier.isAbstract(type.getModifiers())) {
      throw refusal(type);
    }
    var inner = new Scope(new HashMap<>(), new ArrayList<>(scope.outer));
    inner.outer.add(type);
    for (int i = 0; i < arguments.size(); i++) {
      inner.variables.put(type.getTypeParameters()[i], arguments.get(i));
    }
    var parts = new LinkedHashMap<String, Shape>();
    var meanings = new HashMap<String, String>();
    for (Property property : Property.of(type)) {
      Shape part = of(property.field().getGenericType(), inner);
      parts.put(property.name(), part.type == Optional.class ? part.orNull() : part);
      meanings.put(property.name(), property.description());
    }
    if (parts.isEmpty() && !type.isRecord()) {
      throw new IllegalArgumentException(
          type.getSimpleName()
              + " has only private fields, or none. Give them getters, or take a record.");
    }
    Filling filling = Filling.of(type);
    var shape =
        new Shape(type, "object", json -> filling.make(valuesOf(type, parts, (Map<?, ?>) json)));
    shape.schema.putAll(objectOf(parts, name -> meanings.getOrDefault(name, "")));
    return shape;
  }

  private static Map<Field, @Nullable Object> valuesOf(
      Class<?> type, Map<String, Shape> parts, Map<?, ?> json) {
    var values = new LinkedHashMap<Field, @Nullable Object>();
    for (Property property : Property.of(type)) {
      String name = property.name();
      values.put(
          property.field(), Objects.requireNonNull(parts.get(name)).read(name, json.get(name)));
    }
    return values;
  }

  private static IllegalArgumentException refusal(Type type) {
    return new IllegalArgumentException(
        "JSON has no "
            + (type instanceof Class<?> named ? named.getSimpleName() : type.getTypeName())
            + ". Take text, numbers, enums, dates, lists, maps or records.");
  }
}
