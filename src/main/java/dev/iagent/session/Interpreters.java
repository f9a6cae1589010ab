package dev.iagent.session;

import dev.iagent.agent.Hook;
import dev.iagent.agent.Tool;
import dev.iagent.model.api.Gateway;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.Callbacks;
import dev.iagent.tool.interpreters.CellHook;
import dev.iagent.tool.interpreters.Definitions;
import dev.iagent.tool.interpreters.GatewayAccess;
import dev.iagent.tool.interpreters.Interpreter;
import dev.iagent.tool.interpreters.Java;
import dev.iagent.tool.interpreters.Python;
import dev.iagent.util.Secrets;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Confinement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A workspace's Python and Java, and what their cells have defined. */
public record Interpreters(
    Interpreter python,
    Interpreter java,
    Python pythonProgram,
    Definitions definitions,
    Secrets secrets) {

  /**
   * What the interpreters of a notebook keep when its workspace changes.
   *
   * @param jars those that %maven has added
   */
  public record Lasting(
      Variables variables, List<Path> jars, GatewayAccess access, Gateway gateway) {
    static Lasting of(Settings settings) {
      var access = new GatewayAccess(() -> settings.isOn(Setting.GATEWAY));
      var gateway =
          new Gateway(
              () -> Optional.of(access.token()).filter(token -> access.on().getAsBoolean()),
              settings.secrets());
      return new Lasting(new Variables(), new CopyOnWriteArrayList<>(), access, gateway);
    }
  }

  static Interpreters open(
      Commands commands, Settings settings, Lasting lasting, Callbacks callbacks) {
    var host =
        new Interpreter.Host(
            commands,
            lasting.variables()::values,
            new Definitions(),
            callbacks,
            Commands.DEFAULT_TIMEOUT);
    var python =
        new Python(
            commands,
            settings.environment(),
            () -> chosenPython(settings),
            () -> libraries(settings),
            lasting.access());
    var java = new Java(commands, settings.environment(), lasting::jars, lasting.access());
    return new Interpreters(
        new Interpreter(python, host),
        new Interpreter(java, host),
        python,
        host.definitions(),
        settings.secrets());
  }

  /** The folder for what %pip and %maven fetch. */
  public static Path libraries(Settings settings) {
    return Confinement.librariesIn(settings.home());
  }

  /** The tools that cells have defined. */
  List<Tool> tools() {
    return Stream.concat(python.tools().stream(), java.tools().stream()).toList();
  }

  /** The tool, inside the hooks that cells have defined. */
  Tool hooked(Tool tool) {
    return Hook.around(tool, hooks(/* before= */ true), hooks(/* before= */ false));
  }

  boolean run(String tool) {
    return python.runs(tool) || java.runs(tool);
  }

  private List<Hook> hooks(boolean before) {
    return CellHook.all(before, definitions, List.of(python, java), secrets);
  }

  /** A command's name as it is, and a path from the notebook's folder. */
  private static Optional<String> chosenPython(Settings settings) {
    return settings
        .text(Setting.PYTHON)
        .map(
            name ->
                name.matches(".*[/\\\\].*") || Files.exists(settings.file(name))
                    ? settings.file(name).toString()
                    : name);
  }
}
