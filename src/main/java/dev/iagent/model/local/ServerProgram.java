package dev.iagent.model.local;

import dev.iagent.agent.RunContext;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.process.ChildEnvironment;
import dev.iagent.workspace.process.SearchPath;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The program that serves local models. It is a llama-server on the PATH, or else one that iagent
 * has fetched, or else an Ollama on the PATH that can be kept from other users.
 */
public final class ServerProgram {
  private static final String SYSTEM = System.getProperty("os.name");

  private final Map<String, String> environment;
  private final Secrets secrets;
  private final Supplier<Path> home;
  private final ModelFiles files;

  public ServerProgram(
      Map<String, String> environment, Secrets secrets, Supplier<Path> home, ModelFiles files) {
    this.environment = environment;
    this.secrets = secrets;
    this.home = home;
    this.files = files;
  }

  /** Its path. If there is none, one is fetched without a question. */
  public Path fetch(RunContext context) {
    if (find().isEmpty()) {
      store().fetch(this::requireRuns, context);
    }
    return find().orElseThrow();
  }

  /** Its path. If there is none, one is fetched when the user agrees. */
  public Path require(RunContext context) {
    return find().orElseGet(() -> offer(context));
  }

  LocalServer launch(Path program, Weights weights, int contextTokens) {
    try {
      Engine engine =
          isOllama(program)
              ? new Ollama(ownNetwork(program), FileNames.text(program), weights, contextTokens)
              : new LlamaCpp(FileNames.text(program), weights, contextTokens);
      return new LocalServer(engine, weights, inherited(), secrets);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("give Ollama {0}", FileNames.text(weights.file())), e);
    }
  }

  private Path offer(RunContext context) {
    Text offer = store().describe();
    if (!context.person().isPresent()
        || !context.person().agrees(offer.then(Text.of("Download it? [y/N] ")))) {
      throw new IagentException(
          offer.then(Text.of("That needs a yes, and nobody has given one.")),
          Text.of("To agree from a terminal, run: iagent fetch-server.")
              .then(ServerStore.BRING_YOUR_OWN));
    }
    return fetch(context);
  }

  private Optional<Path> find() {
    return onPath(LlamaCpp.PROGRAM)
        .or(() -> store().programs().stream().findFirst())
        .or(() -> onPath(Ollama.PROGRAM).filter(ollama -> faultOf(ollama).isEmpty()));
  }

  private ServerStore store() {
    List<ServerBuild> builds = ServerBuild.forComputer(SYSTEM, System.getProperty("os.arch"));
    return new ServerStore(home.get().resolve("servers"), builds, files);
  }

  private void requireRuns(Path program) {
    Optional<String> fault = faultOf(program);
    if (fault.isPresent()) {
      throw new IagentException(
          Text.of("{0} does not run here: {1}", FileNames.name(program), fault.get()), Text.NONE);
    }
  }

  /** Asks it for its help, in the way that it would be run. Empty if that works. */
  private Optional<String> faultOf(Path program) {
    List<String> command = new ArrayList<>(isOllama(program) ? ownNetwork(program) : List.of());
    command.addAll(List.of(FileNames.text(program), "--help"));
    var builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(inherited());
    try {
      Process trial = builder.start();
      Io.closeQuietly(trial.getOutputStream());
      String said = new String(trial.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      return trial.onExit().join().exitValue() == 0
          ? Optional.empty()
          : Optional.of(Texts.cutEnd(said.strip(), 300));
    } catch (IOException e) {
      return Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /** The start of a command that has every file, and a network to itself. It needs Linux. */
  private List<String> ownNetwork(Path ollama) {
    // The system's comes first, since some systems let only that one make a network.
    String bubblewrap =
        Stream.concat(onPath("bwrap").stream(), Stream.of(ollama.resolveSibling("bwrap")))
            .filter(Files::isExecutable)
            .map(FileNames::text)
            .findFirst()
            .orElse("bwrap");
    return List.of(bubblewrap, "--dev-bind", "/", "/", "--unshare-net", "--");
  }

  private static boolean isOllama(Path program) {
    return FileNames.name(program).startsWith(Ollama.PROGRAM);
  }

  private Map<String, String> inherited() {
    return ChildEnvironment.from(environment, secrets);
  }

  private Optional<Path> onPath(String name) {
    return SearchPath.of(environment)
        .programs(List.of(SYSTEM.startsWith("Windows") ? name + ".exe" : name))
        .map(File::toPath)
        .findFirst();
  }
}
