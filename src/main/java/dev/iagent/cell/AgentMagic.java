package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Limits;
import dev.iagent.agent.RunReport;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.Keyboards;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.NamedAgents;
import dev.iagent.session.Task;
import dev.iagent.session.ToolChoice;
import dev.iagent.session.ToolRegistry;
import dev.iagent.session.Variables;
import dev.iagent.session.Workbenches;
import dev.iagent.session.data.AnswerSchema;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** {@code %agent}, and every plain cell. */
record AgentMagic(
    NamedAgents agents,
    ToolRegistry tools,
    Variables variables,
    Workbenches workbenches,
    Settings settings,
    LastRun lastRun)
    implements Magic {
  static final Flag AS = new Flag("as", "NAME", "Gives the task to a named agent.");
  private static final Flag MAX_STEPS =
      new Flag("max-steps", "N", "Stops after N replies of the model.");
  private static final Flag TOOLS =
      new Flag(
          "tools",
          "a,b|all|read-only|none",
          "Offers only these tools. A named agent can be one, and so can a group: `read-only,helper`.");
  private static final Flag FRESH =
      new Flag("fresh", "", "Neither reads nor joins the conversation.");
  private static final Flag DEFINE =
      new Flag(
          "define",
          "NAME",
          "Makes a named agent, with the text as its instructions. It keeps the model, tools and limits given here, and has a conversation of its"
              + " own; notes and files are shared.");
  private static final Flag MODEL =
      new Flag("model", "PROVIDER/MODEL", "Uses this model in place of the notebook's.");
  private static final Flag TEMPERATURE =
      new Flag("temperature", "T", "Samples this freely, whatever the setting.");
  private static final Flag MAX_TOKENS =
      new Flag("max-tokens", "N", "Ends each reply after N tokens.");
  static final Flag INTO = new Flag("into", "VAR", "Puts the answer in a variable.");
  private static final Flag SCHEMA =
      new Flag("schema", "JSON|FILE", "Wants JSON that fits this schema, and asks up to 3 times.");
  private static final Flag STEP = new Flag("step", "", "Pauses before each tool call.");
  private static final Flag IF = new Flag("if", "\"CMD\"", "Runs the task only if CMD succeeds.");
  private static final Flag UNTIL =
      new Flag(
          "until", "\"CMD\"", "Feeds CMD's failure back until it succeeds, for up to 5 tries.");
  private static final int SCHEMA_BYTES = 1_000_000;

  @Override
  public Declaration declaration() {
    return new Declaration(
        "%agent [FLAGS] TASK",
        "Runs a task, as a plain cell does. Flags come first; the task is sent as typed.",
        Takes.TEXT,
        List.of(
            AS,
            MAX_STEPS,
            TOOLS,
            FRESH,
            MODEL,
            TEMPERATURE,
            MAX_TOKENS,
            INTO,
            SCHEMA,
            STEP,
            IF,
            UNTIL,
            DEFINE),
        "%agent --tools read-only What is in this folder?",
        "%agent --until \"python3 -m unittest\" Fix the bug in @calculator.py",
        "%%agent --define poet --tools none\nYou answer in rhyme.",
        "%agent --as poet What is an agent?");
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    perform(call, cell, data -> {});
  }

  /** Runs the task, or defines the agent. {@code onData} gets the answer if it has a schema. */
  RunReport perform(Invocation call, RunningCell cell, Consumer<JsonNode> onData) {
    if (call.has(DEFINE)) {
      define(call, cell);
      return RunReport.empty(null);
    }
    // A check must not take an earlier task for this one.
    lastRun.forget();
    if (call.text().isEmpty()) {
      throw misuse("%agent needs a task.");
    }
    AgentDefinition agent =
        adjusted(call.value(AS).map(agents::named).orElse(AgentDefinition.MAIN), call);
    call.value(INTO).ifPresent(Variables::checkName);
    AnswerSchema schema = call.value(SCHEMA).map(this::schema).orElse(null);
    var task =
        new Task(
            agent,
            call.text(),
            agent.maxStepsOr(settings.integer(Setting.MAX_STEPS).orElseThrow()),
            call.has(FRESH),
            call.has(STEP),
            call.value(UNTIL).map(typed -> command(typed, cell)).orElse(null),
            schema,
            Task.Handover.TYPED);
    if (!call.value(IF).map(command -> holds(command, task, cell)).orElse(true)) {
      return RunReport.empty(null);
    }
    call.value(INTO).ifPresent(name -> lastRun.keepsIn(name, cell.transaction().run(), task));
    RunReport report = cell.runner().run(task, cell.context());
    String answer = lastRun.answerOf(report);
    JsonNode value = task.valueOf(answer);
    call.value(INTO).ifPresent(name -> variables.set(name, value));
    if (schema != null) {
      onData.accept(value);
    }
    return report;
  }

  private boolean holds(String condition, Task task, RunningCell cell) {
    cell.transaction().rewind(task, cell.context());
    boolean holds = cell.probe(tools, command(condition, cell), cell.context()).ok();
    if (!holds) {
      cell.context().notice("The `--if` command failed, so the task was skipped.");
    }
    return holds;
  }

  private String command(String typed, RunningCell cell) {
    return workbenches.interpreters().valuesIn(typed, cell.context()).inShell(typed);
  }

  private AnswerSchema schema(String given) {
    return given.stripLeading().matches("(?s)[{\\[].*")
        ? AnswerSchema.parse(Keyboards.plainJson(given), "--schema")
        : AnswerSchema.parse(TextFiles.read(settings.file(given), given, SCHEMA_BYTES), given);
  }

  private void define(Invocation call, RunningCell cell) {
    call.allowOnly(DEFINE.typed(), DEFINE, MODEL, TOOLS, MAX_STEPS, TEMPERATURE, MAX_TOKENS);
    String name = call.value(DEFINE).orElseThrow();
    AgentDefinition agent =
        adjusted(new AgentDefinition(name, call.text(), null, ToolChoice.USUAL), call);
    if (call.has(TOOLS)) {
      // Look the tools up now, so that a wrong name is reported in this cell.
      var unused = cell.runner().toolsOf(agent, cell.context());
    }
    agents.define(agent);
    if (ToolChoice.GROUPS.contains(name)) {
      cell.warn("In `--tools`, that name still means the group of tools.");
    } else if (tools.known().names().contains(name)) {
      cell.warn("A tool has that name too. In `--tools` and in a team, it now means the agent.");
    }
    cell.say("Defined the agent `{0}`. Give it a task with `%agent --as {0}`.", name);
  }

  private AgentDefinition adjusted(AgentDefinition agent, Invocation call) {
    AgentDefinition withModel = call.value(MODEL).map(agent::withModel).orElse(agent);
    var limits =
        new Limits(
            call.count(MAX_STEPS).orElse(null),
            call.value(TEMPERATURE).map(Keyboards::plain).map(this::temperature).orElse(null),
            call.count(MAX_TOKENS).orElse(null),
            null);
    return call.value(TOOLS)
        .map(ToolChoice::parse)
        .map(withModel::withTools)
        .orElse(withModel)
        .within(limits);
  }

  private double temperature(String typed) {
    if (!typed.matches("\\d{1,3}(\\.\\d*)?|\\.\\d+")) {
      throw new IagentException(
          "--temperature takes a number from 0, not {0}.",
          "Write --temperature 0.7, for example.", Texts.cutEnd(typed, 40));
    }
    return Double.parseDouble(typed);
  }

  @Override
  public List<String> suggest(Typing typing) {
    if (typing.follows(AS)) {
      return agents.names();
    }

    if (typing.follows(MODEL)) {
      return ModelMagic.choices();
    }

    if (!typing.follows(TOOLS)) {
      return typing.workspaceFiles("@");
    }
    String done = typing.word().substring(0, typing.word().lastIndexOf(',') + 1);
    return Stream.of(ToolChoice.GROUPS, tools.known().names(), agents.names())
        .flatMap(List::stream)
        .map(name -> done + name)
        .toList();
  }
}
