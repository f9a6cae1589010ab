package dev.iagent.cell;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Message;
import dev.iagent.agent.Person;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ToolCall;
import dev.iagent.cell.evals.AnswerKey;
import dev.iagent.cell.evals.Cases;
import dev.iagent.cell.evals.Check;
import dev.iagent.cell.evals.Comparison;
import dev.iagent.cell.evals.Judge;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Interpreters;
import dev.iagent.session.Session;
import dev.iagent.session.Task;
import dev.iagent.session.Variables;
import dev.iagent.session.settings.Setting;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Spelling;
import dev.iagent.util.Texts;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes the runs of {@code %%compare}, each in a branch of the session that is then thrown away.
 */
final class Trials {
  private final RunningCell cell;
  private final Session session;
  private final Comparison comparison;
  private final Map<String, Task> tasks = new HashMap<>();
  private final Map<Function<Interpreters, Interpreter>, Interpreter.Copy> copies = new HashMap<>();
  private final Set<String> columns = new LinkedHashSet<>();
  private final Map<String, String> fromPython = new HashMap<>();
  private final Map<String, String> values = new HashMap<>();
  private final Set<String> hidden;
  private final Set<String> inPrompt;
  private final AnswerKey answers;

  /**
   * Refuses whatever could not run, or could not be kept apart from the other runs.
   *
   * @param hidden the variables that hold the cases and the results, which would give a run its
   *     answers
   * @param casesFile is kept from them likewise, as is the notebook, unless the prompt names it
   */
  Trials(
      RunningCell cell,
      Comparison comparison,
      String prompt,
      int maxSteps,
      Set<String> hidden,
      Optional<Path> casesFile) {
    this.hidden = hidden;
    Path root = cell.session().workbench().workspace().root();
    this.answers =
        AnswerKey.find(
            comparison.cases(),
            root,
            Stream.concat(casesFile.stream(), Stream.of(cell.settings().notebook())),
            prompt,
            cell.context().cancellation());
    this.inPrompt = Variables.namesIn(prompt);
    this.cell = cell;
    this.session = cell.session();
    this.comparison = comparison;
    comparison.names().forEach(name -> tasks.put(name, Task.of(named(name), prompt, maxSteps)));
    findValues(
        prompt
            + comparison.checks().stream().map(Check::argument).collect(Collectors.joining("\n")));
    Set<String> offered = new HashSet<>();
    tasks
        .values()
        .forEach(task -> offered.addAll(session.tools().reachableBy(task.agent(), cell.context())));
    session
        .folderTools()
        .servers()
        .checkKeptApart(
            session.workbench().workspace().root(), offered, session.tools().takenFromServers());
    if (comparison.checks().stream().anyMatch(check -> check.kind() == Check.Kind.PYTHON)) {
      offered.add("python");
    }
    copy(Interpreters::python, offered);
    copy(Interpreters::java, offered);
  }

  /** What the runs depend on, besides their cases and checks. */
  List<?> given() {
    return List.of(
        tasks,
        values,
        Stream.of(Setting.TEMPERATURE, Setting.THINKING, Setting.SYSTEM_PROMPT)
            .map(cell.settings()::text)
            .toList());
  }

  Comparison.TrialResult run(Comparison.Trial trial, Listener trace) {
    Cancellation cancellation = cell.context().cancellation();
    var asked = new CompletableFuture<Request>();
    var context =
        new RunContext(trace, Person.NOBODY, cancellation)
            .watchedBy(
                stamped -> {
                  if (stamped.event() instanceof Event.StepStarted step) {
                    asked.complete(step.request());
                  }
                });
    RunReport report = RunReport.empty(null);
    try (Session branch = session.branch(trial.label(), answers.places(), cancellation)) {
      var own =
          new RunningCell(
              branch,
              branch
                  .begin(cell.transaction().run().cellId())
                  .askingThrough(cell.transaction(), cell.context()),
              new RunningCell.LastRun(),
              cell.trace(),
              context,
              cell.source(),
              List.of(),
              false);
      branch.answerCodeWith(new CodeCalls(own, (command, inner) -> false));
      prepare(branch, trial);
      report = own.runner().run(Objects.requireNonNull(tasks.get(trial.name())), context);
      if (!branch.workbench().commands().isSandboxed()) {
        answers.refuseIfNamedIn(report.calls());
      }
      report.answerOrThrow();
      requireOwnCase(asked.join(), branch);
      setColumns(branch, trial, name -> !inPrompt.contains(name));
      var judge =
          new Judge(
              report,
              branch.workbench().workspace(),
              new CheckMeans(own, command -> branch.tools().runCommand(command, context), context));
      List<Check.Verdict> verdicts = comparison.checks().stream().map(judge::judge).toList();
      cancellation.throwIfCancelled();
      return new Comparison.TrialResult(trial, report, verdicts);
    } catch (IagentException e) {
      return new Comparison.TrialResult(
          trial,
          new RunReport(report.answer(), List.of(), report.totals(), report.took(), e),
          List.of());
    }
  }

  /** The nearest recorded wording, which the user may have chosen, can be another case's. */
  private void requireOwnCase(Request first, Session branch) {
    String prompt = ((Message.User) first.messages().get(first.messages().size() - 1)).prompt();
    Map<String, String> own = branch.variables().texts();
    if (session.recordings().replay().isPresent()
        && columns.stream()
            .filter(inPrompt::contains)
            .anyMatch(
                name ->
                    !prompt.contains(session.secrets().mask(own.getOrDefault(name, "").strip())))) {
      throw new IagentException(
          "The recording has no reply for this case.", "Choose a live model with %model.");
    }
  }

  /** Sorts the names that are used into columns and variables. With cases, any other is a slip. */
  private void findValues(String used) {
    Map<String, String> known = session.valuesIn(used, cell.context()).byName();
    Map<String, String> notebooks = session.variables().texts();
    Variables.namesIn(used).stream()
        .filter(known::containsKey)
        .forEach(name -> values.put(name, known.get(name)));
    List<ObjectNode> cases = comparison.cases();
    cases.forEach(
        row ->
            row.propertyStream()
                .map(Map.Entry::getKey)
                .filter(Variables::isName)
                .forEach(columns::add));
    for (String name : Variables.namesIn(used)) {
      if (cases.stream().anyMatch(row -> Cases.valueOf(name, row).isPresent())) {
        columns.add(name);
      } else if (known.containsKey(name) && !known.get(name).equals(notebooks.get(name))) {
        fromPython.put(name, known.get(name));
      } else if (!known.containsKey(name) && !cases.isEmpty()) {
        List<String> titles = cases.get(0).propertyStream().map(Map.Entry::getKey).toList();
        throw new IagentException(
            "The cases have no column " + name + ".",
            Spelling.suggest(name, titles, "They have " + Texts.someOf(titles, 20) + "."));
      }
    }
    for (int i = 0; i < cases.size(); i++) {
      for (String name : Variables.namesIn(used)) {
        if (columns.contains(name) && Cases.valueOf(name, cases.get(i)).isEmpty()) {
          throw new IagentException(
              "Case " + (i + 1) + " has no " + name + ".", "Give each case the same columns.");
        }
      }
    }
  }

  private void copy(Function<Interpreters, Interpreter> which, Set<String> offered) {
    which
        .apply(session.workbench().interpreters())
        .copy(offered, Stream.concat(columns.stream(), hidden.stream()).toList(), unseenCall())
        .ifPresent(
            copy -> {
              copies.put(which, copy);
              copy.remarks().lines().forEach(cell::warn);
            });
  }

  private void prepare(Session branch, Comparison.Trial trial) {
    hidden.stream().filter(name -> !inPrompt.contains(name)).forEach(branch.variables()::remove);
    fromPython.forEach(branch.variables()::set);
    setColumns(branch, trial, inPrompt::contains);
    Interpreters theirs = session.workbench().interpreters();
    Interpreters own = branch.workbench().interpreters();
    copies.forEach(
        (which, copy) -> {
          var shapes = new LinkedHashMap<>(copy.shapes());
          shapes.keySet().removeAll(hidden);
          shapes.keySet().removeAll(columns);
          String moved =
              Texts.relocate(
                  copy.code(),
                  session.workbench().workspace().root(),
                  branch.workbench().workspace().root().toString());
          which.apply(own).inherit(new Interpreter.Copy(moved, "", shapes));
          if (which.apply(theirs).hasDefinitions()) {
            which.apply(own).restoreInherited(unseenCall());
          }
        });
    // The copy of a Java cell declares what has been removed since, too.
    own.definitions().names().stream()
        .filter(name -> !theirs.definitions().names().contains(name))
        .forEach(own.definitions()::remove);
  }

  private void setColumns(Session branch, Comparison.Trial trial, Predicate<String> wanted) {
    columns.stream()
        .filter(wanted)
        .forEach(
            name ->
                Cases.valueOf(name, comparison.cases().get(trial.row()))
                    .ifPresent(
                        value ->
                            branch
                                .variables()
                                .set(name, value.isNull() ? TextNode.valueOf("") : value)));
  }

  private CallContext unseenCall() {
    return new CallContext(
        new ToolCall("", "", ""),
        new RunContext(event -> {}, Person.NOBODY, cell.context().cancellation()),
        null);
  }

  /** The named agent, or else the notebook's own agent with that model. */
  private AgentDefinition named(String name) {
    AgentDefinition agent =
        session.agents().names().contains(name) ? session.agents().named(name) : model(name);
    if (session.recordings().replay().isEmpty()) {
      if (session.models().isHuman(agent)) {
        throw new IagentException(
            "The model of " + name + " is human, and nobody can be asked in a comparison.",
            "Compare hosted models, or play a recording with %replay.");
      }
      if (session.models().endpoint(agent).isEmpty()) {
        throw noModel(name);
      }
      session.models().check(agent);
    }
    return agent;
  }

  private AgentDefinition model(String name) {
    AgentDefinition agent = AgentDefinition.MAIN.withModel(name);
    if (session.recordings().replay().filter(from -> from.models().contains(name)).isPresent()) {
      return agent;
    }
    // With base_url any word could be a model, so a slip shows only by what it resembles.
    Optional<String> meant = Spelling.nearest(name, session.agents().names());
    if (meant.isPresent()) {
      throw new IagentException(
          "There is no agent named " + name + ".",
          "Did you mean %s? If it is a model, give it to an agent with --define and --model."
              .formatted(meant.get()));
    }
    try {
      session.models().endpoint(agent);
    } catch (IagentException e) {
      throw new IagentException(
          Texts.cutEnd(name, 80) + " is neither a named agent nor a model: " + e.problem(),
          e.remedy());
    }
    return agent;
  }

  private static IagentException noModel(String name) {
    return new IagentException(
        name + " has no model, and no recording is playing.",
        "Choose one with %model, or play a recording with %replay.");
  }
}
