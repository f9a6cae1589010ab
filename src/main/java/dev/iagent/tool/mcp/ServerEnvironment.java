package dev.iagent.tool.mcp;

import dev.iagent.util.Credentials;
import dev.iagent.util.Secrets;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Child;
import dev.iagent.workspace.process.Unconfined;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What a server gets from the kernel: a folder, a few variables, and the values that it asks for.
 *
 * @param variables looks up the name in {@code ${NAME}}
 * @param folder the notebook's
 * @param list the file that lists the servers
 */
public record ServerEnvironment(
    Map<String, String> environment,
    Function<String, Optional<String>> variables,
    DotEnvReader dotEnv,
    Secrets secrets,
    Network network,
    Path folder,
    Path list,
    Relocation relocation) {
  private static final Set<String> FOLDERS_OF_CLIENTS =
      Set.of(".vscode", ".cursor", ".gemini", ".zed", ".roo", ".kilocode", ".opencode");

  /** Reads the text of an {@code envFile}, and throws at a line that it cannot read. */
  public interface DotEnvReader {
    Map<String, String> read(String text, Map<String, String> variables, String fileName);
  }

  Child launch(Target.Program planned) {
    Target.Program program = relocation.move(planned, userHome());
    var basics = new HashMap<>(environment);
    basics.keySet().removeIf(name -> !Target.Program.isBasic(name));
    // The address stays, so that the server does not go round the proxy.
    for (String proxy : proxiesWithLogin()) {
      basics.compute(proxy, (same, url) -> url.replaceFirst("(?s)^(\\w+://)?.*@", "$1"));
    }
    return Unconfined.launch(program.argv(), program.folder(), basics, program.env());
  }

  /** The variables that a program gets in full only if its entry asks for them. */
  List<String> proxiesWithLogin() {
    return environment.entrySet().stream()
        .filter(each -> each.getKey().matches("(?i)(HTTPS?|ALL)_PROXY"))
        .filter(each -> each.getValue().contains("@"))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** Keeps those values that look like keys out of every output. */
  void hideKeys(Map<String, String> values) {
    values.forEach((name, value) -> Credentials.learn(name, value, secrets));
  }

  String userHome() {
    return environment.getOrDefault("HOME", System.getProperty("user.home"));
  }

  Path listFolder() {
    return Workspace.at(list.resolveSibling(".")).root();
  }

  /** What an editor would have open: the project that the list is part of, or else our folder. */
  Path project() {
    if (list.endsWith(".mcp.json")) {
      return listFolder();
    }
    Path above = Workspace.at(listFolder().resolve("..")).root();
    boolean ofProject = isInFolderOfClient() && !FileNames.text(above).equals(userHome());
    return ofProject ? above : Workspace.at(folder).root();
  }

  /** Where a program with no "cwd" runs: beside the list, unless an editor would run it above. */
  Path usualFolder(List<String> argv) {
    boolean namesNeighbour =
        argv.stream()
            .anyMatch(
                word ->
                    new File(listFolder().toFile(), word).isFile()
                        && !new File(project().toFile(), word).exists());
    return isInFolderOfClient() && !namesNeighbour ? project() : listFolder();
  }

  private boolean isInFolderOfClient() {
    return FOLDERS_OF_CLIENTS.contains(FileNames.name(listFolder()));
  }
}
