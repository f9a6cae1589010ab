package dev.iagent.front.cli;

import dev.iagent.model.http.Endpoint;
import dev.iagent.model.local.LocalName;
import dev.iagent.session.AgentDefinition;
import dev.iagent.session.FolderTools;
import dev.iagent.session.Models;
import dev.iagent.session.settings.Settings;
import dev.iagent.session.trust.Trust;
import dev.iagent.tool.mcp.McpServers;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.process.Commands;
import dev.iagent.workspace.process.Commands.Ending;
import dev.iagent.workspace.process.Confinement.Role;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Looks at each thing that iagent needs. It sends no request, and starts no MCP server. A check
 * says what it found, or throws what is wrong.
 */
record Checkup(
    Settings settings, Models models, Commands commands, FolderTools tools, Trust trust) {
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final String PYTHON_VERSION =
      "\"$(command -v python3 || command -v python)\" -c 'import sys;"
          + " print(sys.version.split()[0]); sys.exit(sys.version_info < (3, 9))'";

  /** Its status is "ok", "warn" or "fail". Only the last stops tasks. */
  record Finding(String name, String status, Text detail, Text remedy) {}

  List<Finding> findings() {
    Finding prompt = check("settings", "fail", this::promptFile);
    return List.of(
        check("java", "fail", Checkup::java),
        check("kernelspec", "warn", Checkup::kernelSpec),
        prompt.status().equals("ok") ? check("settings", "warn", this::warnings) : prompt,
        check("model", "fail", this::model),
        check("bash", "warn", () -> version("echo $BASH_VERSION", "Install bash.")),
        check(
            "python",
            "warn",
            () -> version(PYTHON_VERSION, "Put Python 3.9 or newer on the PATH.")),
        check("jshell", "warn", Checkup::jshell),
        check("sandbox", "warn", this::sandbox),
        check("mcp", "warn", this::mcp),
        check("trust", "warn", this::consent),
        check("home", "warn", this::home));
  }

  private static Finding check(String name, String ifItThrows, Supplier<Text> check) {
    try {
      return new Finding(name, "ok", check.get(), Text.NONE);
    } catch (IagentException e) {
      return new Finding(name, ifItThrows, e.problem(), e.remedy());
    }
  }

  private static void requireNone(List<Text> problems, @Template String remedy) {
    if (!problems.isEmpty()) {
      throw new IagentException(Text.join("\n", problems), Text.of(remedy));
    }
  }

  private static Text java() {
    return Text.of("{0} in {1}", Runtime.version(), System.getProperty("java.home"));
  }

  private static Text kernelSpec() {
    KernelSpec own = KernelSpec.aroundThisJar();
    String install = own.belongsToPip() ? "iagent install" : "java -jar iagent.jar install";
    Text remedy = Text.of("For notebooks, run: {0}", install);
    Path spec = Destination.installedSpec().orElse(null);
    if (spec == null && own.belongsToPip()) {
      return Text.of("{0}; for a Jupyter in another environment, run: {1}", own.folder(), install);
    } else if (spec == null) {
      throw new IagentException(Text.of("Jupyter has no iagent kernel."), remedy);
    }
    String text = TextFiles.read(spec, spec.toString(), 100_000);
    var program = new File(Json.parseOrMissing(text).at("/argv/0").asText());
    if (program.getPath().isEmpty() || (program.isAbsolute() && !program.canExecute())) {
      throw new IagentException(Text.of("{0} names no program that can be run.", spec), remedy);
    }
    for (Path other : new KernelSpec(spec.resolveSibling("")).otherSpecs()) {
      if (!Files.exists(other)) {
        throw new IagentException(Text.of("{0} is missing.", other), remedy);
      }
    }
    return Text.verbatim(spec.toString());
  }

  private Text promptFile() {
    settings.systemPrompt(); // Throws if its file cannot be read.
    return Text.NONE;
  }

  private Text warnings() {
    requireNone(settings.refresh(), "");
    return Text.of("no warnings");
  }

  private Text model() {
    AgentDefinition agent = AgentDefinition.MAIN;
    if (models.isHuman(agent)) {
      return Text.of("human: you type the replies");
    }
    models.check(agent);
    Optional<LocalName> local = models.local(agent);
    if (local.isPresent() && !models.serverProgram().isHere()) {
      throw new IagentException(
          "A local model needs a server, and none was downloaded.",
          "To agree beforehand, run `iagent fetch-server`, or in a clone `install/start --local`.");
    } else if (local.isPresent()) {
      return Text.of("{0}, which the first task starts", local.get().shown());
    }
    Optional<Endpoint> endpoint = models.endpoint(agent);
    if (endpoint.isEmpty()) {
      throw new IagentException(
          "No model is set, so only recordings can be replayed.",
          "The lessons need no more. For tasks of your own, put a key such as DEEPSEEK_API_KEY=… or"
              + " IAGENT_MODEL=local in .env, or set base_url and model.");
    }
    return Text.of("{0}; no key is missing", endpoint.get());
  }

  private Text version(String command, @Template String remedy) {
    var outcome = commands.run(command, Role.USER, PATIENCE, output -> {}, new Cancellation());
    if (!outcome.ending().equals(new Ending.Exited(0))) {
      throw new IagentException("It is missing, too old or broken.", remedy);
    }
    return Text.verbatim(outcome.output().strip());
  }

  private static Text jshell() {
    if (ModuleLayer.boot().findModule("jdk.jshell").isEmpty()) {
      throw new IagentException("This Java has no JShell.", "For Java cells, install a full JDK.");
    }
    return Text.of("part of this JDK");
  }

  private Text sandbox() {
    commands.checkSandbox();
    return commands.describeSandbox();
  }

  private Text mcp() {
    Path file = settings.mcpConfig();
    McpServers servers = tools.servers();
    Text problems = Text.join("\n", servers.problems());
    if (!problems.isEmpty()) {
      requireNone(List.of(Text.verbatim(file.toString()), problems), "");
    }
    Text unread = servers.unreadList().orElse(Text.NONE);
    return Files.isRegularFile(file)
        ? Text.verbatim(file.toString())
        : Text.join("\n", List.of(Text.of("no servers: no {0}", file), unread));
  }

  private Text consent() {
    requireNone(trust.waiting(), "If you trust this folder, run: iagent trust");
    return Text.of("nothing waits for consent");
  }

  private Text home() {
    Path home = settings.home();
    try {
      Files.delete(Files.createTempFile(Files.createDirectories(home), "doctor", ".tmp"));
      return Text.verbatim(home.toString());
    } catch (IOException e) {
      throw new IagentException(
          "Cannot write in {0}: {1}.",
          "For logs and undo, set IAGENT_HOME to a folder that you can write in.",
          home,
          IagentException.reason(e));
    }
  }
}
