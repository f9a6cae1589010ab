package dev.iagent.tool.methods;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A method as a tool: how it is described, and how it is called with JSON.
 *
 * @param target null for a static method
 * @param names those of its parameters
 */
public record MethodTool(Method method, @Nullable Object target, List<String> names) {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .setVisibility(PropertyAccessor.FIELD, Visibility.NON_PRIVATE)
          .registerModule(new Jdk8Module())
          .registerModule(new JavaTimeModule())
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);

  /**
   * The schema of its parameters, of which an {@code Optional} may be left out.
   *
   * @throws IagentException naming a type that JSON cannot carry
   */
  public ObjectNode schema(Map<String, String> meanings) {
    ObjectNode schema = Json.object().put("type", "object");
    ObjectNode properties = schema.putObject("properties");
    for (int i = 0; i < names.size(); i++) {
      Type type = method.getGenericParameterTypes()[i];
      if (type instanceof ParameterizedType generic
          && generic.getRawType().equals(Optional.class)) {
        type = generic.getActualTypeArguments()[0];
      } else {
        schema.withArrayProperty("required").add(names.get(i));
      }
      ObjectNode own = TypeSchemas.of(type);
      Optional.ofNullable(meanings.get(names.get(i)))
          .filter(meaning -> !meaning.isEmpty())
          .ifPresent(meaning -> own.put("description", meaning));
      properties.set(names.get(i), own);
    }
    return schema;
  }

  /** Converts the arguments now, and gives the call that is ready to be made. */
  public Callable<String> prepare(JsonNode arguments) {
    var values = new ArrayList<@Nullable Object>();
    for (String name : names) {
      values.add(
          convert(name, arguments.path(name), method.getGenericParameterTypes()[values.size()]));
    }
    return () -> text(method.invoke(target, values.toArray()));
  }

  /** A JSON value as a Java one. {@code name} is what an error calls it. */
  public static @Nullable Object convert(String name, JsonNode value, Type type) {
    try {
      return MAPPER.treeToValue(
          value.isMissingNode() ? Json.object().nullNode() : value, MAPPER.constructType(type));
    } catch (JsonProcessingException e) {
      throw new IagentException(
          "The value of {0} does not fit: {1}", "", name, e.getOriginalMessage());
    }
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return text(optional.orElse(null));
    }
    if (value == null || value instanceof CharSequence) {
      return Objects.toString(value, "");
    }
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      return value.toString();
    }
  }
}
