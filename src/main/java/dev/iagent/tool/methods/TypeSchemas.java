package dev.iagent.tool.methods;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import dev.iagent.util.IagentException;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The JSON Schemas of Java's types. Jackson's annotations name and describe fields. */
public final class TypeSchemas {
  private static final Pattern PLAIN_JDK_TYPE =
      Pattern.compile(
          "java\\.(math|time)\\..*|java\\.net\\.URI|java\\.util\\.(Optional|UUID)|java\\.lang\\.(Object|String|CharSequence|Character|Boolean|Byte|Short|Integer|Long|Float|Double|Number)");

  private TypeSchemas() {}

  /**
   * A schema with no references in it, since some servers refuse those.
   *
   * @throws IagentException naming a type that JSON cannot carry
   */
  public static ObjectNode of(Type type) {
    var config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(new JacksonModule())
            .with(Option.INLINE_ALL_SCHEMAS, Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES)
            .without(Option.SCHEMA_VERSION_INDICATOR);
    config
        .forFields()
        .withRequiredCheck(field -> !field.getDeclaredType().isInstanceOf(Optional.class));
    config
        .forTypesInGeneral()
        .withPropertySorter(Comparator.comparingInt(unused -> 0))
        .withCustomDefinitionProvider(
            (found, context) -> {
              refuseIfOpaque(found);
              return null;
            });
    try {
      return new SchemaGenerator(config.build()).generateSchema(type);
    } catch (IllegalArgumentException e) {
      throw new IagentException(
          "{0} holds itself.",
          "Take a type that does not.", type.getTypeName().replaceAll("[\\w.$]*[.$]", ""));
    }
  }

  // The generator would describe the private fields of a Thread or a File.
  private static void refuseIfOpaque(ResolvedType type) {
    Class<?> raw = type.getErasedType();
    if (raw.getName().startsWith("java.")
        && !raw.isEnum()
        && !PLAIN_JDK_TYPE.matcher(raw.getName()).matches()
        && !type.isInstanceOf(Collection.class)
        && !type.isInstanceOf(Map.class)) {
      throw new IagentException(
          "JSON has no {0}.",
          "Take text, numbers, enums, dates, lists, maps or records.", raw.getSimpleName());
    }
  }
}
