package dev.iagent.local;

import dev.iagent.core.IagentException;
import dev.iagent.core.Secrets;
import dev.iagent.workspace.process.SearchPath;
import dev.iagent.workspace.process.Unconfined;
import java.io.File;
import java.util.List;
import java.util.Map;

/** The program llama-server, as this kernel finds it and may run it. */
public final class LlamaProgram {
  private static final String SYSTEM = System.getProperty("os.name");
  private static final boolean WINDOWS = SYSTEM.startsWith("Windows");

  private final Map<String, String> environment;
  private final Secrets secrets;

  public LlamaProgram(Map<String, String> environment, Secrets secrets) {
    this.environment = environment;
    this.secrets = secrets;
  }

  /** Its path; else an error that says how to install it. */
  String find() {
    return SearchPath.of(environment)
        .programs(List.of(WINDOWS ? "llama-server.exe" : "llama-server"))
        .map(File::getPath)
        .findFirst()
        .orElseThrow(
            () ->
                new IagentException(
                    "A local model needs llama.cpp's llama-server, which is not on the PATH.",
                    "Install it with `install/start --local` in a clone of iagent, with `"
                        + installCommand()
                        + "`, or from https://github.com/ggml-org/llama.cpp/releases."));
  }

  Map<String, String> inheritedVariables() {
    return Unconfined.withoutKeys(environment, secrets);
  }

  Secrets secrets() {
    return secrets;
  }

  private static String installCommand() {
    if (WINDOWS) {
      return "winget install llama.cpp";
    }
    return SYSTEM.startsWith("Mac")
        ? "brew install llama.cpp"
        : "conda install -c conda-forge llama.cpp";
  }
}
