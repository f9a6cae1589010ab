package dev.iagent.tool.mcp;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** Fills in all that one entry leaves open. It starts nothing. */
record LaunchPlanner(ServerEntry entry, ServerEnvironment environment, Placeholders variables) {
  private static final Pattern IN_ENV_FILE = Pattern.compile("\\$\\{(\\w+)");

  static ServerLaunch plan(ServerEntry entry, ServerEnvironment environment) {
    entry.checkSupported();
    var planner =
        new LaunchPlanner(entry, environment, new Placeholders(environment, entry.inputs()));
    return entry.url().isEmpty() ? planner.program() : planner.service();
  }

  private ServerLaunch service() {
    String url = filled(Map.of("url", entry.url())).getOrDefault("url", "");
    if (!url.matches("(?i)https?://\\S+") || HttpUrl.parse(url) == null) {
      // The address is left out, as it may hold a key.
      throw new IagentException(
          "Its \"url\" is not a web address.", "Give one that starts with http:// or https://.");
    }
    return launch(new Target.Service(url, filled(entry.headers())), url, List.of());
  }

  private ServerLaunch program() {
    Path usual = environment.usualFolder(entry.argv());
    Path folder = Workspace.at(path(usual, entry.cwd())).root();
    List<Path> files = new ArrayList<>();
    Map<String, String> env = new LinkedHashMap<>();
    if (!entry.envFile().isEmpty()) {
      files.add(path(usual, entry.envFile()));
      env.putAll(read(files.get(0)));
    }
    env.putAll(filled(entry.env()));
    List<String> argv = argv(folder, env);
    files.addAll(ServerLaunch.scriptsOf(argv, folder));
    String command =
        Stream.concat(env.entrySet().stream().map(Object::toString), argv.stream())
            .collect(Collectors.joining(" "));
    String where =
        folder.equals(environment.listFolder()) ? "" : " (in " + FileNames.text(folder) + ")";
    return launch(new Target.Program(argv, folder, env), command + where, files);
  }

  private ServerLaunch launch(Target target, String shown, List<Path> files) {
    return new ServerLaunch(
        entry.name(),
        target,
        shown,
        entry.fields() + " " + target,
        variables.lookedUp(),
        List.copyOf(files),
        entry.approvesAny(),
        remarks(target));
  }

  private List<Text> remarks(Target target) {
    List<Text> remarks = new ArrayList<>();
    if (!entry.unusedFields().isEmpty()) {
      remarks.add(Text.of("iagent does not use its {0}.", Text.someOf(entry.unusedFields(), 10)));
    }
    if (!variables.left().isEmpty()) {
      Text left = Text.someOf(variables.left(), 10);
      remarks.add(Text.of("It gets {0} as written, since iagent has no such value.", left));
    }
    List<String> proxies = environment.proxiesWithLogin();
    if (target instanceof Target.Program program
        && !proxies.isEmpty()
        && proxies.stream().noneMatch(program.env()::containsKey)) {
      remarks.add(
          Text.of(
              "It gets your proxy without the password. If it needs the network, add"
                  + " \"{0}\": \"${{0}}\" to its \"env\".",
              proxies.get(0)));
    }
    return List.copyOf(remarks);
  }

  private List<String> argv(Path folder, Map<String, String> env) {
    List<String> words = entry.argv();
    String first = variables.fillArgument(words.get(0), env);
    // Cursor takes a whole command line for "command".
    if (words.size() == 1 && !Files.exists(resolve(folder, withHome(first)))) {
      words = List.of(words.get(0).split("\\s+"));
    }
    List<String> argv = new ArrayList<>();
    words.forEach(word -> argv.add(variables.fillArgument(word, env)));
    argv.set(0, withHome(argv.get(0)));
    return List.copyOf(argv);
  }

  private Map<String, String> read(Path envFile) {
    String name = "its \"envFile\" " + FileNames.text(envFile);
    String text = TextFiles.read(envFile, name, McpFile.MAX_BYTES);
    Map<String, String> mentioned = new HashMap<>();
    IN_ENV_FILE
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .forEach(each -> variables.lookUp(each).ifPresent(value -> mentioned.put(each, value)));
    Map<String, String> values = environment.dotEnv().read(text, mentioned, name);
    environment.hideKeys(values);
    return values;
  }

  private Map<String, String> filled(Map<String, String> values) {
    var filled = new LinkedHashMap<>(values);
    filled.replaceAll((name, value) -> variables.fill(value));
    environment.hideKeys(filled);
    return filled;
  }

  private Path path(Path from, String written) {
    return resolve(from, withHome(variables.fill(written)));
  }

  private String withHome(String path) {
    return path.matches("(?s)~([/\\\\].*)?") ? environment.userHome() + path.substring(1) : path;
  }

  private static Path resolve(Path from, String path) {
    return ServerLaunch.in(from, path)
        .orElseThrow(
            () -> new IagentException("It has a path that no file can have.", "Correct it."));
  }
}
