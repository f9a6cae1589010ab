package dev.iagent.cell;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.grammar.CellParser;
import dev.iagent.grammar.Flag;
import dev.iagent.grammar.Invocation;
import dev.iagent.grammar.PipCommand;
import dev.iagent.grammar.PlainCells;
import dev.iagent.grammar.PythonCell;
import dev.iagent.session.CodeCalls;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Spelling;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs the magics that a cell's code calls. */
record MagicsForCode(RunningCell cell, AgentMagic agent, Map<String, Magic> magics)
    implements CodeCalls.Magics {
  @Override
  public JsonNode agent(JsonNode flags, String task, RunContext context) {
    ObjectNode result = Json.object().putNull("data");
    RunReport report =
        agent.perform(invocation(flags, task), cell.in(context), data -> result.set("data", data));
    return result.setAll(CodeCalls.asRun(report));
  }

  /** Under %%python, a magic that IPython has too is left to IPython. So is "!", except for pip. */
  @Override
  public boolean run(String name, String line, RunContext context) {
    if (name.equals("!")) {
      return PipCommand.arguments(line).map(words -> run("pip", words, context)).orElse(false);
    }
    var command = new CellParser.Command(name, line, null);
    Magic magic = magics.get(name);
    if (magic == null
        || (cell.plainCells() == PlainCells.PYTHON
            ? PythonCell.isIpythons(command)
            : PythonCell.SHARED_NAMES.contains(name))) {
      return false;
    }
    magic.run(magic.parse(command), cell.in(context));
    return true;
  }

  /** Code gives the flags of %agent as keywords. */
  private Invocation invocation(JsonNode keywords, String task) {
    List<Flag> flags = agent.declaration().flags();
    Map<Flag, List<String>> given = new LinkedHashMap<>();
    for (var keyword : keywords.properties()) {
      String typed = Texts.cutEnd(keyword.getKey().replace('-', '_'), 40);
      JsonNode value = keyword.getValue();
      Flag flag =
          flags.stream()
              .filter(known -> known.name().equals(keyword.getKey()))
              .findFirst()
              .orElseThrow(
                  () -> unknown(typed, flags.stream().map(MagicsForCode::keyword).toList()));
      if (!value.isNull() && flag.takesValue() == value.isBoolean()) {
        throw new IagentException(
            "{0} cannot be {1}.",
            flag.takesValue() ? "Give it a value." : "Give it true or false.",
            typed,
            Texts.cutEnd(value.toString(), 40));
      }
      if (!value.isNull() && !value.equals(BooleanNode.FALSE)) {
        given.put(flag, List.of(flag.takesValue() ? asTyped(value) : ""));
      }
    }
    return new Invocation(given, List.of(), "", task);
  }

  /** A list between commas, and a schema as JSON. */
  private static String asTyped(JsonNode value) {
    return value.isArray()
        ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
        : value.isObject() ? value.toString() : value.asText();
  }

  private static String keyword(Flag flag) {
    return flag.equals(AgentMagic.AS)
        ? "name"
        : flag.name().replace('-', '_').replaceFirst("^if$", "if_");
  }

  private static IagentException unknown(String typed, List<String> known) {
    return new IagentException(
        Text.of("agent has no keyword {0}.", typed),
        Spelling.suggest(typed, known, Text.of("It has {0}.", String.join(", ", known))));
  }
}
