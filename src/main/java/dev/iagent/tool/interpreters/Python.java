package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.process.Child;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.SearchPath;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds Python, and starts it on our side of the protocol, which is src/main/python.
 *
 * @param chosen the setting python: a command, or the path of a program or of an environment
 * @param libraries the folder for what %pip installs
 */
public record Python(
    Commands commands,
    Map<String, String> environment,
    Supplier<Optional<String>> chosen,
    Supplier<Path> libraries,
    GatewayAccess gateway)
    implements Language {
  // Windows has a python3.exe that only opens its app store.
  private static final List<String> PROGRAMS =
      File.separatorChar == '\\'
          ? List.of("python.exe", "python3.exe")
          : List.of("python3", "python");
  // A jar's folders cannot be listed under every class loader. test_package.py checks this list.
  private static final List<String> MODULES =
      List.of(
          """
          api audit calls cells channel comms copies definitions display errors figures gateway
          imports jobs keep libraries loop results schemas shell streams toolbox values variables
          """
              .split("\\s+"));

  @Override
  public String name() {
    return "Python";
  }

  @Override
  public String description() {
    return "Run Python in the workspace, as in a notebook: variables last between calls, and the last expression's value and matplotlib figures are shown.";
  }

  @Override
  public ChildLink start() {
    return start(/* isAhead= */ false);
  }

  @Override
  public ChildLink startAhead() {
    return start(/* isAhead= */ true);
  }

  private ChildLink start(boolean isAhead) {
    Optional<String> atStart = chosen.get();
    Child child = commands.launch(List.of(program(), "-u", "-c", source("bootstrap")), folders());
    var link = new ChildLink(child, gateway, () -> chosen.get().equals(atStart));
    // Not JSON, since Python would have to wait while our JSON library loads.
    var greeting = new StringJoiner(" ").add(isAhead ? "ahead" : "now");
    greeting.add("iagent").add(inBase64("__init__"));
    MODULES.forEach(module -> greeting.add("iagent." + module).add(inBase64(module)));
    link.send(greeting.toString());
    return link;
  }

  @Override
  public void addSettings(ObjectNode request, Consumer<Text> remarks) {
    request.put("libraries", libraries.get().toString()).set("gateway", gateway.toJson());
    commands.sharedKeys().forEach(request.putObject("keys")::put);
    if (request.path("type").asText().equals("run")) {
      commands
          .places()
          .forEach(
              (name, paths) ->
                  paths.stream().map(Path::toString).forEach(request.putArray(name)::add));
      request.put("sandboxed", commands.isSandboxed());
    }
  }

  /** Runs pip on the folder of libraries, and leaves this Python's own packages alone. */
  public Commands.Finished pip(
      List<String> arguments, Consumer<String> live, Cancellation cancellation) {
    Path folder = libraries.get();
    String script = source("iagent/libraries");
    Io.run(
        Text.of("write in {0}", folder),
        () ->
            AtomicFiles.write(
                Files.createDirectories(folder).resolve("sitecustomize.py"),
                script.getBytes(StandardCharsets.UTF_8)));
    // A mirror's address may hold a password, for which other commands lose the variable.
    Map<String, String> mirrors = new HashMap<>(environment);
    mirrors.keySet().removeIf(name -> !name.matches("PIP_\\w+|(?i:https?_proxy)"));
    List<String> command =
        Stream.concat(
                Stream.of(program(), "-I", "-c", script, folder.toString()), arguments.stream())
            .toList();
    return commands.install(command, mirrors, live, cancellation);
  }

  /** The program that cells run on. */
  public String program() {
    if (chosen.get().isEmpty()) {
      return OwnPython.find()
          .map(Path::toString)
          .or(() -> onPath(PROGRAMS).findFirst())
          .orElseThrow(
              () ->
                  new IagentException(
                      "Python was not found on the PATH.",
                      "Install Python 3.9 or newer, and start Jupyter again."));
    }
    String name = chosen.get().get();
    Stream<String> named =
        Stream.of("", "bin/python", "Scripts/python.exe", "python.exe")
            .map(inside -> new File(name, inside))
            .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
            .map(File::getPath);
    return Stream.concat(named, onPath(List.of(name, name + ".exe")))
        .findFirst()
        .orElseThrow(
            () ->
                new IagentException(
                    "The setting python is {0}, and there is no such program.",
                    "Give the path of a Python or of its environment, or take it away with %config python=",
                    name));
  }

  private Stream<String> onPath(List<String> names) {
    return SearchPath.of(environment).programs(names).map(File::getPath);
  }

  private Map<String, String> folders() {
    if (!commands.isSandboxed()) {
      return Map.of("MPLBACKEND", "agg");
    }
    // Its usual folder is read-only in there, but the user's choice of fonts should hold.
    String usual = environment.getOrDefault("HOME", "") + "/.config/matplotlib";
    String style =
        environment.getOrDefault("MATPLOTLIBRC", environment.getOrDefault("MPLCONFIGDIR", usual));
    return Map.of("MPLBACKEND", "agg", "MATPLOTLIBRC", style);
  }

  private static String inBase64(String module) {
    return Base64.getEncoder()
        .encodeToString(TextFiles.resource(Python.class, "/python/iagent/" + module + ".py"));
  }

  private static String source(String path) {
    return TextFiles.decode(TextFiles.resource(Python.class, "/python/" + path + ".py"));
  }
}
