package dev.iagent.model.local;

import dev.iagent.agent.RunContext;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.util.Threads;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.process.Child;
import dev.iagent.workspace.process.ChildEnvironment;
import dev.iagent.workspace.process.SearchPath;
import dev.iagent.workspace.process.Unconfined;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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
  private final Supplier<List<Path>> workspaces;
  private final ModelFiles files;

  /** No program is taken from {@code workspaces}, where a model could have put it. */
  public ServerProgram(
      Map<String, String> environment,
      Secrets secrets,
      Supplier<Path> home,
      Supplier<List<Path>> workspaces,
      ModelFiles files) {
    this.environment = environment;
    this.secrets = secrets;
    this.home = home;
    this.workspaces = workspaces;
    this.files = files;
  }

  /** Its path, after the best build has been fetched or mended, without a question. */
  public Path fetch(RunContext context) {
    Optional<Path> own = onPath(LlamaCpp.PROGRAM);
    if (own.isEmpty()) {
      return store().fetch(program -> requireRuns(program, context.cancellation()), context);
    }
    requireRuns(own.get(), context.cancellation());
    return own.get();
  }

  public boolean isHere() {
    return find(new Cancellation()).isPresent();
  }

  /** Its path. If there is none, one is fetched when the user agrees. */
  public Path require(RunContext context) {
    return find(context.cancellation()).orElseGet(() -> offer(context));
  }

  LocalServer launch(Path program, Weights weights, int contextTokens) {
    try {
      Engine engine =
          isOllama(program)
              ? new Ollama(ownNetwork(program), FileNames.text(program), weights, contextTokens)
              : new LlamaCpp(FileNames.text(program), weights, contextTokens);
      return new LocalServer(engine, inherited(), secrets);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("give Ollama {0}", FileNames.text(weights.file())), e);
    }
  }

  private Path offer(RunContext context) {
    Text offer = store().describe();
    if (!context.person().isPresent()) {
      throw new IagentException(
          offer.then(Text.of("That needs a yes, and nobody has given one.")),
          Text.of(
              "To agree beforehand, run `iagent fetch-server`, or in a clone `install/start --local`."));
    }
    if (!context.person().agrees(offer.then(Text.of("Download it? [y/N] ")))) {
      throw new IagentException(
          Text.of("A local model needs a server, and none was downloaded."),
          Text.of("Run the cell again to be asked again.").then(ServerStore.BRING_YOUR_OWN));
    }
    return fetch(context);
  }

  private Optional<Path> find(Cancellation cancellation) {
    return onPath(LlamaCpp.PROGRAM)
        .or(() -> store().programs().stream().findFirst())
        .or(() -> onPath(Ollama.PROGRAM).filter(ollama -> faultOf(ollama, cancellation).isEmpty()));
  }

  private ServerStore store() {
    List<ServerBuild> builds = ServerBuild.forComputer(SYSTEM, System.getProperty("os.arch"));
    return new ServerStore(home.get().resolve("servers"), builds, files);
  }

  private void requireRuns(Path program, Cancellation cancellation) {
    Optional<String> fault = faultOf(program, cancellation);
    if (fault.isPresent()) {
      throw new IagentException(
          Text.of("{0} does not run here: {1}", FileNames.name(program), fault.get()), Text.NONE);
    }
  }

  /** Asks it for its help, in the way that it would be run. Empty if that works. */
  private Optional<String> faultOf(Path program, Cancellation cancellation) {
    List<String> command = new ArrayList<>(isOllama(program) ? ownNetwork(program) : List.of());
    command.addAll(List.of(FileNames.text(program), "--help"));
    Path folder = Engine.newFolder();
    Child trial = Unconfined.launch(command, folder, inherited(), Map.of());
    try (var unused = cancellation.onCancel(trial::end)) {
      Threads.start("local-server", () -> textOf(trial.output()));
      String said = textOf(trial.errors());
      while (trial.isAlive()) {
        cancellation.sleep(Duration.ofMillis(10));
      }
      cancellation.throwIfCancelled();
      return trial.exitCode().orElseThrow() == 0
          ? Optional.empty()
          : Optional.of(Texts.cutEnd(said.strip(), 300));
    } finally {
      trial.end();
      FileTree.discard(folder);
    }
  }

  private static String textOf(InputStream stream) {
    try {
      return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      return ""; // It has been ended.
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
    Map<String, String> variables = ChildEnvironment.from(environment, secrets);
    variables.replaceAll((name, value) -> name.equalsIgnoreCase("PATH") ? path().folders() : value);
    return variables;
  }

  private SearchPath path() {
    SearchPath path = SearchPath.of(environment);
    for (Path workspace : workspaces.get()) {
      path = path.outside(workspace);
    }
    return path;
  }

  private Optional<Path> onPath(String name) {
    return path()
        .programs(List.of(SYSTEM.startsWith("Windows") ? name + ".exe" : name))
        .map(File::toPath)
        .filter(program -> !leadsIntoWorkspace(program))
        .findFirst();
  }

  /** A link in any folder of the PATH may do so. */
  private boolean leadsIntoWorkspace(Path program) {
    return workspaces.get().stream().anyMatch(each -> SearchPath.isIn(each, program.toFile()));
  }
}
