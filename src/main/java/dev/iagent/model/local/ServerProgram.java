package dev.iagent.model.local;

import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.process.ChildEnvironment;
import dev.iagent.workspace.process.SearchPath;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The program that serves local models: llama-server if it is on the PATH, and else Ollama. */
public final class ServerProgram {
  private static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

  private final Map<String, String> environment;
  private final Secrets secrets;

  public ServerProgram(Map<String, String> environment, Secrets secrets) {
    this.environment = environment;
    this.secrets = secrets;
  }

  /** Its path; else an error that says how to install one. */
  String find() {
    return onPath(LlamaCpp.PROGRAM)
        .or(() -> onPath(Ollama.PROGRAM))
        .orElseThrow(
            () ->
                new IagentException(
                    "A local model needs ollama or llama-server, and neither is on the PATH.",
                    "Run `install/start --local` in a clone of iagent, or install Ollama from"
                        + " https://ollama.com/download and restart Jupyter."));
  }

  LocalServer launch(Weights weights, int contextTokens) {
    String program = find();

    try {
      Engine engine =
          new File(program).getName().startsWith(LlamaCpp.PROGRAM)
              ? new LlamaCpp(program, weights, contextTokens)
              : new Ollama(program, weights, contextTokens);
      Map<String, String> inherited = ChildEnvironment.from(environment, secrets);
      return new LocalServer(engine, weights, inherited, secrets);
    } catch (IOException e) {
      throw IagentException.couldNot(Text.of("give Ollama {0}", FileNames.text(weights.file())), e);
    }
  }

  private Optional<String> onPath(String name) {
    return SearchPath.of(environment)
        .programs(List.of(WINDOWS ? name + ".exe" : name))
        .map(File::getPath)
        .findFirst();
  }
}
