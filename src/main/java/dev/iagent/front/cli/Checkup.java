package dev.iagent.front.cli;

import dev.iagent.model.http.Endpoint;
import dev.iagent.model.local.LocalName;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.Session;
import dev.iagent.tool.mcp.McpServers;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Commands.Ending;
import dev.iagent.workspace.process.Confinement.Role;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Looks at each thing that iagent needs. It sends no request, and starts no MCP server. */
record Checkup(Session session, Commands commands) {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String PYTHON_VERSION =
      "\"$(command -v python3 || command -v python)\" -c 'import sys;"
          + " print(sys.version.split()[0]); sys.exit(sys.version_info < (3, 9))'";

  /** The findings by name, in the order to show them. */
  Map<String, Finding> findings() {
    Map<String, Finding> all = new LinkedHashMap<>();
    all.put("java", Finding.ok(Runtime.version() + " in " + System.getProperty("java.home")));
    all.put("kernelspec", attempt(Finding.Status.WARN, Checkup::kernelSpec));
    all.put("settings", attempt(Finding.Status.FAIL, this::settings));
    all.put("model", attempt(Finding.Status.FAIL, this::model));
    all.put("bash", version("echo $BASH_VERSION", "Install bash."));
    all.put("python", version(PYTHON_VERSION, "Put Python 3.9 or newer on the PATH."));
    all.put("jshell", jshell());
    all.put("sandbox", attempt(Finding.Status.WARN, this::sandbox));
    all.put("mcp", attempt(Finding.Status.WARN, this::mcp));
    all.put("trust", attempt(Finding.Status.WARN, this::trust));
    all.put("home", attempt(Finding.Status.WARN, this::home));
    return all;
  }

  private static Finding attempt(Finding.Status ifItFails, Supplier<Finding> check) {
    try {
      return check.get();
    } catch (IagentException e) {
      return new Finding(ifItFails, e.problem(), e.remedy());
    }
  }

  private static Finding kernelSpec() {
    KernelSpec own = KernelSpec.aroundThisJar();
    String install = own.belongsToPip() ? "iagent install" : "java -jar iagent.jar install";
    String remedy = "For notebooks, run: " + install;
    Path spec = Destination.installedSpec().orElse(null);
    if (spec == null) {
      return own.belongsToPip()
          ? Finding.ok(own.folder() + "; for a Jupyter in another environment, run: " + install)
          : Finding.warn("Jupyter has no iagent kernel.", remedy);
    }
    String text = TextFiles.read(spec, spec.toString(), 100_000);
    var program = new File(Json.parseObject(text).map(it -> it.at("/argv/0").asText()).orElse(""));
    return program.getPath().isEmpty() || (program.isAbsolute() && !program.canExecute())
        ? Finding.warn(spec + " names no program that can be run.", remedy)
        : Finding.ok(spec.toString());
  }

  private Finding settings() {
    List<String> warnings = session.settings().refresh();
    session.settings().systemPrompt(); // Throws if its file cannot be read.
    return warnings.isEmpty()
        ? Finding.ok("no warnings")
        : Finding.warn(String.join("\n", warnings), "");
  }

  private Finding model() {
    if (session.models().isHuman(AgentDefinition.MAIN)) {
      return Finding.ok("human: you type the replies");
    }
    Optional<LocalName> local = session.models().local(AgentDefinition.MAIN);
    if (local.isPresent()) {
      session.models().check(AgentDefinition.MAIN);
      return Finding.ok(local.get().shown() + ", which the first task starts");
    }
    Endpoint endpoint =
        session
            .models()
            .endpoint(AgentDefinition.MAIN)
            .orElseThrow(
                () ->
                    new IagentException(
                        "No model is set, so only recordings can be replayed.",
                        "The lessons need no more. For tasks of your own, put a key such as"
                            + " DEEPSEEK_API_KEY=… or IAGENT_MODEL=local in .env, or set base_url"
                            + " and model."));
    session.models().check(AgentDefinition.MAIN);
    return Finding.ok(endpoint + "; no key is missing");
  }

  private Finding version(String command, String remedy) {
    return attempt(
        Finding.Status.WARN,
        () -> {
          var outcome =
              commands.run(command, Role.USER, PATIENCE, output -> {}, new Cancellation());
          return outcome.ending().equals(new Ending.Exited(0))
              ? Finding.ok(outcome.output().strip())
              : Finding.warn("It is missing, too old or broken.", remedy);
        });
  }

  private static Finding jshell() {
    return ModuleLayer.boot().findModule("jdk.jshell").isPresent()
        ? Finding.ok("part of this JDK")
        : Finding.warn("This Java has no JShell.", "For %%java, install a full JDK.");
  }

  private Finding sandbox() {
    commands.checkSandbox();
    return Finding.ok(commands.describeSandbox());
  }

  private Finding mcp() {
    Path file = session.settings().mcpConfig();
    McpServers servers = session.folderTools().servers();
    List<String> problems = servers.problems();
    if (!problems.isEmpty()) {
      return Finding.warn(file + "\n" + String.join("\n", problems), "");
    }
    String none = "no servers: no " + file + servers.unreadList().map("\n"::concat).orElse("");
    return Finding.ok(Files.isRegularFile(file) ? file.toString() : none);
  }

  private Finding trust() {
    List<String> waiting = session.trust().waiting();
    return waiting.isEmpty()
        ? Finding.ok("nothing waits for consent")
        : Finding.warn(String.join("\n", waiting), "If you trust this folder, run: iagent trust");
  }

  private Finding home() {
    Path home = session.settings().home();
    try {
      Files.delete(Files.createTempFile(Files.createDirectories(home), "doctor", ".tmp"));
      return Finding.ok(home.toString());
    } catch (IOException e) {
      return Finding.warn(
          "Cannot write in " + home + ": " + IagentException.reason(e) + ".",
          "For logs and undo, set IAGENT_HOME to a folder that you can write in.");
    }
  }

  /** What {@code doctor} found out about one thing. */
  record Finding(Status status, String detail, String remedy) {
    /** Only {@link #FAIL} stops tasks. */
    enum Status {
      OK,
      WARN,
      FAIL
    }

    static Finding ok(String detail) {
      return new Finding(Status.OK, detail, "");
    }

    static Finding warn(String detail, String remedy) {
      return new Finding(Finding.Status.WARN, detail, remedy);
    }
  }
}
