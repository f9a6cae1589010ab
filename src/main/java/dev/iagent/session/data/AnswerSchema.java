package dev.iagent.session.data;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.JsonText;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.util.schema.Validator;
import java.util.List;
import java.util.Optional;

/** The JSON Schema that a task's answer must fit. */
public final class AnswerSchema {
  private static final int MAX_SCHEMA_LENGTH = 100_000;
  private static final int MAX_ANSWER_LENGTH = 2_000_000;
  private static final int MAX_FAULTS = 10;
  private static final String TRY_AGAIN = "Answer again with only the corrected JSON.";

  private final JsonNode schema;
  private final Validator validator;

  /** What an answer holds; it fits if there is no fault. */
  private record Reading(JsonNode value, List<Text> faults) {
    static Reading failed(@Template String fault, Object... arguments) {
      return new Reading(MissingNode.getInstance(), List.of(Text.of(fault, arguments)));
    }

    boolean fits() {
      return faults.isEmpty();
    }
  }

  private AnswerSchema(JsonNode schema, Validator validator) {
    this.schema = schema;
    this.validator = validator;
  }

  /**
   * Reads a schema, and refuses one that could not judge an answer.
   *
   * @param name what to call it at the start of an error, such as its file's name
   */
  public static AnswerSchema parse(String jsonText, String name) {
    if (jsonText.length() > MAX_SCHEMA_LENGTH) {
      throw new IagentException(
          "{0} is longer than {#1} character(s).",
          "Use a smaller schema.", name, MAX_SCHEMA_LENGTH);
    }
    try {
      JsonNode schema = JsonText.parse(Texts.withoutBom(jsonText));
      if (!schema.isObject()) {
        throw new IagentException(
            "{0} is not a JSON object.", "Write a schema such as {\"type\": \"array\"}.", name);
      }
      return new AnswerSchema(schema, Validator.of(schema, name));
    } catch (JsonProcessingException e) {
      throw new IagentException(
          "{0} is not valid JSON: {1}.", "Correct it and run again.", name, JsonText.fault(e));
    }
  }

  public JsonNode json() {
    return schema;
  }

  /** What to add to the task. */
  public String instruction() {
    return "Give as your final answer only one JSON value that fits this JSON Schema,"
        + " with no other text:\n"
        + schema;
  }

  /** What to tell the model about an answer that does not fit; empty if it fits. */
  public Optional<String> objection(String answer) {
    List<Text> faults = read(answer).faults();
    if (faults.isEmpty()) {
      return Optional.empty();
    }
    var message = new StringBuilder("The answer does not fit the schema:\n");
    faults.stream().limit(MAX_FAULTS).forEach(f -> message.append("- ").append(f).append('\n'));
    if (faults.size() > MAX_FAULTS) {
      message.append("- and " + Texts.count(faults.size() - MAX_FAULTS, "more fault") + "\n");
    }
    return Optional.of(message + TRY_AGAIN);
  }

  /**
   * The JSON in an answer: all of it, a code fence, or the one value amid prose.
   *
   * @throws IagentException if the answer does not fit
   */
  public JsonNode value(String answer) {
    Reading reading = read(answer);
    if (!reading.fits()) {
      throw new IagentException(
          "The answer does not fit the schema: {0}.",
          "Ask again, or loosen the schema.", reading.faults().get(0));
    }
    return reading.value();
  }

  private Reading read(String answer) {
    if (answer.length() > MAX_ANSWER_LENGTH) {
      return Reading.failed("it is longer than {#0} character(s)", MAX_ANSWER_LENGTH);
    }
    List<Reading> readings = JsonText.candidates(answer).stream().map(this::judge).toList();
    if (readings.isEmpty()) {
      return Reading.failed("it holds no JSON");
    }
    long fitting = readings.stream().filter(Reading::fits).map(Reading::value).distinct().count();
    return fitting > 1 ? Reading.failed("it holds more than one JSON value") : readings.get(0);
  }

  private Reading judge(String json) {
    try {
      JsonNode value = JsonText.parse(json);
      return new Reading(value, validator.faults(value).stream().map(Text::verbatim).toList());
    } catch (JsonProcessingException e) {
      return Reading.failed("it is not valid JSON: {0}", JsonText.fault(e));
    }
  }
}
