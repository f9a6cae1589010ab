package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.Archives;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.process.Commands;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Starts a second JVM like this one, on cells.jar, which holds our side of the protocol.
 *
 * @param libraries the folder that the sandbox can see
 */
public record Java(
    Commands commands,
    Map<String, String> environment,
    Supplier<Path> libraries,
    LoadedClassPath added,
    GatewayAccess gateway)
    implements Language {
  // By name, since loading that class here would need JShell.
  private static final String MAIN = "dev.iagent.tool.interpreters.jshell.JavaCells";
  private static final List<String> OPTIONS =
      List.of(
          // docs/performance.md gives the reasons for these.
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-Xlog:cds*=off",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:ArchiveRelocationMode=0",
          "-XX:-C1ProfileCheckcasts",
          "-XX:TypeProfileLevel=0",
          "-XX:Tier4InvocationThreshold=1000000",
          "-XX:Tier4MinInvocationThreshold=100000",
          "-XX:Tier4CompileThreshold=1000000",
          "-XX:Tier4BackEdgeThreshold=1000000",
          "-Xms24m",
          // Java refuses two collectors, and JAVA_TOOL_OPTIONS may name another.
          "-XX:-UseG1GC",
          "-XX:-UseParallelGC",
          "-XX:-UseZGC",
          "-XX:-UseShenandoahGC",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-Dfile.encoding=UTF-8",
          // So that the gateway's variables can be set while it runs.
          "--add-opens=java.base/java.lang=ALL-UNNAMED",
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
    // A process that Java starts has the variables that Java began with.
    Map<String, String> keys = commands.sharedKeys();
    var words = new ArrayList<String>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.addAll(OPTIONS);
    Archives.ofCells().ifPresent(archive -> words.add("-XX:SharedArchiveFile=" + archive));
    words.addAll(List.of("-cp", classPath(), MAIN));
    var link =
        new ChildLink(
            commands.launch(words, Map.of()), gateway, () -> commands.sharedKeys().equals(keys));
    added.startOver(link);
    return link;
  }

  @Override
  public void addSettings(ObjectNode request, Consumer<Text> remarks) {
    request.set("gateway", gateway.toJson());
    added.paths().stream().map(Path::toString).forEach(request.putArray("jars")::add);
    if (request.path("type").asText().equals("cell") && !request.path("hidden").asBoolean()) {
      added.takeWarnings().forEach(remarks);
    }
  }

  private String classPath() {
    byte[] bytes = TextFiles.resource(Java.class, "cells.jar");
    // By its content, since kernels of another version may be running on theirs.
    Path jar =
        libraries.get().resolve("jars/cells-" + Hashes.sha256(bytes).substring(0, 16) + ".jar");
    if (!Files.exists(jar)) {
      Io.run(Text.of("write {0}", jar), () -> AtomicFiles.write(jar, bytes));
    }
    return jar
        + Optional.ofNullable(environment.get("CLASSPATH"))
            .map(own -> File.pathSeparator + own)
            .orElse("");
  }
}
