package dev.iagent.session;

import dev.iagent.agent.Hook;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.CellHook;
import dev.iagent.tool.interpreters.Definitions;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.tool.interpreters.LoadedClassPath;
import dev.iagent.tool.interpreters.MavenLibraries;
import dev.iagent.tool.interpreters.Python;
import dev.iagent.util.Lists;
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.process.Confinement;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A workspace's Python and Java, and what their cells have defined. */
public record Interpreters(
    Interpreter python,
    Interpreter java,
    Python pythonProgram,
    LoadedClassPath classPath,
    Definitions definitions,
    Variables variables,
    PlainCells plainCells,
    Secrets secrets) {

  /** The folder for what %pip and %maven fetch. */
  public static Path libraries(Settings settings) {
    return Confinement.librariesIn(settings.home());
  }

  /** Java's interpreter for Java cells, and Python's for all others. */
  public Interpreter of(PlainCells language) {
    return language == PlainCells.JAVA ? java : python;
  }

  /** What the {@code {{names}}} in a text stand for. */
  public Values valuesIn(String text, RunContext context) {
    Set<String> names = Variables.namesIn(text);
    return names.isEmpty()
        ? new Values(Map.of())
        : Values.of(variables, look(names, false, context));
  }

  /**
   * Looks up variables in both languages. If both have a name, the kernel's own language wins. Only
   * Python's variables are described, since agents have only a python tool.
   */
  public Interpreter.Globals look(Collection<String> names, boolean asRows, RunContext context) {
    Interpreter.Globals inPython = python.look(names, asRows, context);
    Map<String, String> values = new HashMap<>(inPython.values());
    if (!names.isEmpty()) {
      java.look(names, asRows, context)
          .values()
          .forEach(plainCells == PlainCells.JAVA ? values::put : values::putIfAbsent);
    }
    return new Interpreter.Globals(values, inPython.shapes());
  }

  /** The tools that cells have defined. */
  List<Tool> tools() {
    return Lists.join(python.tools(), java.tools());
  }

  /** The tool, inside the hooks that cells have defined. */
  Tool hooked(Tool tool) {
    return Hook.around(tool, hooks(/* before= */ true), hooks(/* before= */ false));
  }

  /** Whether a tool's calls run in Python or Java. */
  public boolean hasTool(String tool) {
    return python.runs(tool) || java.runs(tool);
  }

  private List<Hook> hooks(boolean before) {
    return CellHook.all(before, definitions, List.of(python, java), secrets);
  }

  public static MavenLibraries maven(Settings settings, Network network) {
    return new MavenLibraries(
        settings.file("~"), libraries(settings), network, settings.isOn(Setting.NETWORK));
  }
}
