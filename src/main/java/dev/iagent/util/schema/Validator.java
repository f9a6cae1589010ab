package dev.iagent.util.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.PathType;
import dev.iagent.util.IagentException;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Judges values by a schema. The one class that knows the JSON Schema library. */
public final class Validator {
  private static final int MAX_FAULT_LENGTH = 300;
  private static final int MAX_STEPS = 500_000;
  private static final int MAX_STEP_DEPTH = 600;
  private static final Map<String, SpecificationVersion> DRAFTS =
      Map.of(
          "draft-04/schema", SpecificationVersion.DRAFT_4,
          "draft-06/schema", SpecificationVersion.DRAFT_6,
          "draft-07/schema", SpecificationVersion.DRAFT_7,
          "draft/2019-09/schema", SpecificationVersion.DRAFT_2019_09,
          "draft/2020-12/schema", SpecificationVersion.DRAFT_2020_12,
          "schema", SpecificationVersion.DRAFT_2020_12);

  private final Schema schema;
  private final String name;

  private Validator(Schema schema, String name) {
    this.schema = schema;
    this.name = name;
  }

  public static Validator of(JsonNode written, String name) {
    SpecificationVersion draft = draft(written, name);
    Schema rules = registry(draft, false).getSchema(SchemaLocation.of(draft.getDialectId()));
    List<String> faults = new Validator(rules, name).faults(written);
    if (!faults.isEmpty()) {
      throw invalid(name, faults.get(0));
    }
    SchemaCheck.run(written, name);
    try {
      return new Validator(registry(draft, true).getSchema(withoutAddress(written)), name);
    } catch (SchemaException e) {
      throw invalid(name, String.valueOf(e.getMessage()));
    }
  }

  /** The faults of a value. A schema that cannot be used, as a server's may be, finds none. */
  public static List<String> faultsIfUsable(JsonNode schema, JsonNode value) {
    try {
      Schema rules = registry(draft(schema, ""), false).getSchema(withoutAddress(schema));
      return new Validator(rules, "").faults(value);
    } catch (IagentException | SchemaException e) {
      return List.of();
    }
  }

  // The draft is settled, and nothing refers to the schema by its address.
  private static JsonNode withoutAddress(JsonNode schema) {
    return schema.<ObjectNode>deepCopy().remove(List.of("$schema", "$id", "id"));
  }

  /** Each fault, after its path. */
  public List<String> faults(JsonNode value) {
    var context = new BoundedContext(schema.createExecutionContext());
    try {
      schema.validate(context, value);
    } catch (SchemaException e) {
      throw invalid(name, String.valueOf(e.getMessage()));
    }
    return context.getErrors().stream()
        .map(error -> error.getInstanceLocation() + ": " + error.getMessage())
        .map(fault -> Texts.cutEnd(fault, MAX_FAULT_LENGTH))
        .distinct()
        .toList();
  }

  /** Alternatives that refer to themselves take time that doubles with each level of a value. */
  private final class BoundedContext extends ExecutionContext {
    private int steps;

    BoundedContext(ExecutionContext usual) {
      super(usual.getExecutionConfig());
    }

    @Override
    public void evaluationPathAddLast(String keyword) {
      if (++steps > MAX_STEPS || getEvaluationSchema().size() > MAX_STEP_DEPTH) {
        throw new IagentException(
            "{0} takes too many steps to check.", "Use fewer $refs and alternatives in it.", name);
      }
      super.evaluationPathAddLast(keyword);
    }
  }

  private static SpecificationVersion draft(JsonNode schema, String name) {
    String address = schema.path("$schema").asText("schema");
    var draft = DRAFTS.get(address.replaceAll("^https?://json-schema\\.org/|#$", ""));
    if (draft == null) {
      throw new IagentException(
          "{0} has a $schema that is not draft 4, 6, 7, 2019-09 or 2020-12.",
          "Leave $schema out.", name);
    }
    return draft;
  }

  private static SchemaRegistry registry(SpecificationVersion draft, boolean checkFormats) {
    SchemaRegistryConfig config =
        SchemaRegistryConfig.builder()
            .locale(Locale.ROOT)
            .pathType(PathType.JSON_PATH)
            .preloadSchema(false)
            .formatAssertionsEnabled(checkFormats)
            .regularExpressionFactory(pattern -> SchemaCheck.compile(pattern)::test)
            .build();
    return SchemaRegistry.withDefaultDialect(
        draft,
        builder ->
            builder
                .schemaRegistryConfig(config)
                .schemaLoader(loader -> loader.fetchRemoteResources(false)));
  }

  private static IagentException invalid(String name, String fault) {
    return new IagentException(
        "{0} is not a valid JSON Schema: {1}.",
        "Correct it and run again.", name, Texts.cutEnd(fault, MAX_FAULT_LENGTH));
  }
}
