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
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.process.Confinement;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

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

  /** That of Java for Java, and else Python's. */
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
   * What names hold in the cells of either language. Where both have one, the kernel's own language
   * wins. The shapes are Python's, since only that is a tool of agents.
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
    return Stream.concat(python.tools().stream(), java.tools().stream()).toList();
  }

  /** The tool, inside the hooks that cells have defined. */
  Tool hooked(Tool tool) {
    return Hook.around(tool, hooks(/* before= */ true), hooks(/* before= */ false));
  }

  /** Whether a call of that tool runs in one of them. */
  public boolean run(String tool) {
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
