package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.tool.interpreters.Interpreter.Language;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Version;
import dev.iagent.workspace.process.Commands;
import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Starts a second JVM like this one, on our side of the protocol, which is in our own jar.
 *
 * @param jars those that %maven has added
 */
public record Java(
    Commands commands,
    Map<String, String> environment,
    Supplier<List<Path>> jars,
    GatewayAccess gateway)
    implements Language {
  // By name, since loading that class here would need JShell.
  private static final String MAIN = "dev.iagent.tool.interpreters.jshell.JavaCells";
  private static final List<String> OPTIONS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          // Java refuses two collectors, and JAVA_TOOL_OPTIONS may name another.
          "-XX:-UseG1GC",
          "-XX:-UseParallelGC",
          "-XX:-UseZGC",
          "-XX:-UseShenandoahGC",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-Dfile.encoding=UTF-8",
          // JShell puts the classes of cells in this package.
          "-ea:REPL...",
          "-Djava.awt.headless=true");

  @Override
  public String name() {
    return "Java";
  }

  @Override
  public String description() {
    return "Run Java in the workspace, as in JShell: declarations last between calls, and the last expression's value is shown.";
  }

  @Override
  public ChildLink start() {
    if (ModuleLayer.boot().findModule("jdk.jshell").isEmpty()) {
      throw new IagentException(
          "This Java runtime has no JShell.",
          "Install a full JDK, 17 or newer, and set JAVA_HOME to it. If pip did not install the"
              + " kernel, install it again with that JDK.");
    }
    // Java cannot change its own environment, so it starts again for the gateway or a shared key.
    boolean hasGateway = gateway.on().getAsBoolean();
    Map<String, String> variables =
        hasGateway ? gateway.variables("http://127.0.0.1:" + freePort()) : Map.of();
    Map<String, String> keys = commands.sharedKeys();
    var words = new ArrayList<String>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(OPTIONS);
    words.addAll(List.of("-cp", classPath(), MAIN, Boolean.toString(hasGateway)));
    return new ChildLink(
        commands.launch(words, variables),
        () -> gateway.on().getAsBoolean() == hasGateway && commands.sharedKeys().equals(keys));
  }

  @Override
  public void addSettings(ObjectNode request) {
    jars.get().stream().map(Path::toString).forEach(request.putArray("jars")::add);
  }

  private static int freePort() {
    return Io.get(
        "find a port for the gateway",
        () -> {
          try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
          }
        });
  }

  // Where iagent is a library, Jackson is on the class path of the program that uses it.
  private String classPath() {
    Stream<String> inherited =
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> new File(entry).getAbsolutePath());
    return Stream.of(
            Stream.of(Version.jar().toString()),
            inherited,
            Stream.ofNullable(environment.get("CLASSPATH")))
        .flatMap(entries -> entries)
        .distinct()
        .collect(Collectors.joining(File.pathSeparator));
  }
}
