package dev.iagent.cell.evals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.RunContext;
import dev.iagent.session.Interpreters;
import dev.iagent.session.Variables;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The variables of a compared run: which its task is given, and which wait for its checks. */
public final class TrialValues {
  // Matches Python's description of a variable that is small enough to search for cases.
  private static final Pattern MAY_HOLD_CASES =
      Pattern.compile(
          "(list|tuple|dict), length \\d{1,5}|str, length \\d{1,7}|DataFrame, shape \\(\\d{1,5}, \\d\\d?\\).*");

  private final List<ObjectNode> cases;
  private final Set<String> inPrompt;
  private final String checks;
  private final Set<String> columns = new LinkedHashSet<>();
  private final Set<String> hidden;
  private final Map<String, String> used;
  private final Map<String, JsonNode> handedOver = new HashMap<>();

  /**
   * Sorts the names that are used into columns and variables. With cases, any other is a slip.
   *
   * @param hidden the variables that hold the cases and the results, which would give a run its
   *     answers
   */
  public TrialValues(
      Comparison comparison,
      String prompt,
      Set<String> hidden,
      Interpreters interpreters,
      RunContext context) {
    this.cases = comparison.cases();
    this.inPrompt = Variables.namesIn(prompt);
    this.checks =
        comparison.checks().stream().map(Check::argument).collect(Collectors.joining("\n"));
    this.hidden = new HashSet<>(hidden);
    this.used = new HashMap<>(interpreters.valuesIn(prompt + checks, context).byName());
    used.keySet().retainAll(Variables.namesIn(prompt + checks));
    cases.forEach(row -> row.fieldNames().forEachRemaining(columns::add));
    columns.removeIf(name -> !Variables.isName(name));

    Map<String, String> notebooks = interpreters.variables().texts();
    for (String name : Variables.namesIn(prompt + checks)) {
      if (cases.stream().anyMatch(row -> Cases.valueOf(name, row).isPresent())) {
        addColumn(name);
      } else if (used.containsKey(name) && !used.get(name).equals(notebooks.get(name))) {
        handedOver.put(name, TextNode.valueOf(used.get(name)));
      } else if (!used.containsKey(name) && !cases.isEmpty()) {
        List<String> titles = cases.get(0).propertyStream().map(Map.Entry::getKey).toList();
        throw new IagentException(
            Text.of("The cases have no column {0}.", name),
            Spelling.suggest(name, titles, Text.of("They have {0}.", Text.someOf(titles, 20))));
      }
    }
  }

  private void addColumn(String name) {
    for (int i = 0; i < cases.size(); i++) {
      if (Cases.valueOf(name, cases.get(i)).isEmpty()) {
        throw new IagentException(
            "Case {0} has no {1}.", "Give each case the same columns.", i + 1, name);
      }
    }
    columns.add(name);
  }

  /** Hides every other variable that holds the cases too, unless the task names it. */
  public void hideCopiesOfCases(Interpreters interpreters, RunContext context) {
    if (cases.isEmpty()) {
      return;
    }
    Map<String, String> shapes = interpreters.python().look(List.of(), false, context).shapes();
    List<String> names =
        shapes.keySet().stream()
            .filter(
                name ->
                    !hidden.contains(name) && MAY_HOLD_CASES.matcher(shapes.get(name)).matches())
            .toList();
    Map<String, String> values = interpreters.variables().texts();
    values.putAll(interpreters.python().look(names, true, context).values());
    values.keySet().removeIf(name -> inPrompt.contains(name) || withheld().contains(name));
    var known = new KnownCases(cases, inPrompt);
    values.forEach(
        (name, text) -> {
          JsonNode value = Json.parseOrMissing(text);
          if (known.areIn(value)) {
            hidden.add(name);
            if (checks.contains(name)) {
              handedOver.put(name, value);
            }
            context.notice("`{0}` holds the cases too, so the runs are not given it.", name);
          }
        });
  }

  /** What the names in the task and the checks stand for. */
  public Map<String, String> used() {
    return used;
  }

  /** The variables that a run's interpreters do not inherit. */
  public Set<String> withheld() {
    return Stream.concat(columns.stream(), hidden.stream()).collect(Collectors.toSet());
  }

  public void giveToTask(Variables own, int row) {
    hidden.stream().filter(this::isSecret).forEach(own::remove);
    give(own, row, name -> !isSecret(name));
  }

  public void giveToChecks(Variables own, int row) {
    give(own, row, this::isSecret);
  }

  /** A run's values of the columns that its task names. */
  public Stream<String> toldIn(Variables own) {
    return columns.stream()
        .filter(inPrompt::contains)
        .map(name -> own.texts().getOrDefault(name, ""));
  }

  private boolean isSecret(String name) {
    return (columns.contains(name) || hidden.contains(name)) && !inPrompt.contains(name);
  }

  private void give(Variables own, int row, Predicate<String> wanted) {
    Map<String, JsonNode> all = new LinkedHashMap<>(handedOver);
    for (String name : columns) {
      Cases.valueOf(name, cases.get(row))
          .ifPresent(value -> all.put(name, value.isNull() ? TextNode.valueOf("") : value));
    }
    all.keySet().removeIf(wanted.negate());
    all.forEach(own::set);
  }
}
