package dev.iagent.cell.evals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.util.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Recognises the cases of a comparison in a table or a variable that holds them too. */
public final class KnownCases {
  private final List<String> columns;
  private final int count;
  private final Set<List<String>> answers = new HashSet<>();

  /** {@code told} are the names in the task. The other columns are what a run must not see. */
  public KnownCases(List<ObjectNode> cases, Set<String> told) {
    this.columns = cases.get(0).propertyStream().map(Map.Entry::getKey).toList();
    this.count = cases.size();
    cases.forEach(row -> answers.add(texts(cells(row))));
    for (String column : columns) {
      JsonNode alone = Json.object().put(column, "");
      if (told.stream().allMatch(name -> Cases.valueOf(name, alone).isEmpty())) {
        answers.add(texts(cases.stream().map(row -> row.path(column))));
      }
    }
    // A single value proves nothing, since any variable may hold a 4.
    answers.removeIf(values -> values.size() < 2 || values.stream().allMatch(String::isEmpty));
  }

  /**
   * Whether any part of a value is a case, or is a whole column that the task does not name. For
   * the case {"q": "2+2", "want": 4}, that is an object with those columns, ["2+2", 4] or {"2+2":
   * 4}.
   */
  public boolean areIn(JsonNode value) {
    boolean mayBeOne = value.isObject() || value.size() == columns.size() || value.size() == count;
    return (mayBeOne
            && answers.contains(texts(value.isObject() ? cells(value) : value.valueStream())))
        || value
            .propertyStream()
            .anyMatch(
                pair ->
                    answers.contains(
                        texts(Stream.of(TextNode.valueOf(pair.getKey()), pair.getValue()))))
        || value.valueStream().anyMatch(this::areIn);
  }

  private Stream<JsonNode> cells(JsonNode row) {
    return columns.stream().map(name -> Cases.valueOf(name, row).orElse(MissingNode.getInstance()));
  }

  private static List<String> texts(Stream<JsonNode> values) {
    return values
        .map(
            value ->
                AnswerText.comparable(
                    value.isContainerNode() ? value.toString() : value.asText("")))
        .toList();
  }
}
