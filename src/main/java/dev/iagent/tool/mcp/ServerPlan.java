package dev.iagent.tool.mcp;

import dev.iagent.util.IagentException;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Texts;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.Workspace;
import java.net.URI;
import java.net.URISyntaxException;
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

/**
 * An entry with everything filled in. The user judges its {@code launch}, and nothing is looked up
 * again between that and the start.
 *
 * @param remarks what the entry asks for and does not get
 */
record ServerPlan(Target target, ServerLaunch launch, List<String> remarks) {
  private static final Pattern IN_ENV_FILE = Pattern.compile("\\$\\{(\\w+)");

  static ServerPlan of(ServerEntry entry, ServerEnvironment environment) {
    entry.checkSupported();
    var planner = new Planner(entry, environment, new Placeholders(environment, entry.inputs()));
    return entry.url().isEmpty() ? planner.program() : planner.service();
  }

  static IagentException badAddress() {
    return new IagentException(
        "Its \"url\" is not a web address.", "Give one that starts with http:// or https://.");
  }

  private record Planner(ServerEntry entry, ServerEnvironment environment, Placeholders variables) {
    ServerPlan service() {
      String url = filled(Map.of("url", entry.url())).getOrDefault("url", "");
      return plan(new Target.Service(address(url), filled(entry.headers())), url, List.of());
    }

    ServerPlan program() {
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
      return plan(new Target.Program(argv, folder, env), command + where, files);
    }

    private ServerPlan plan(Target target, String shown, List<Path> files) {
      var launch =
          new ServerLaunch(
              entry.name(),
              target instanceof Target.Program,
              shown,
              entry.fields() + " " + target,
              variables.lookedUp(),
              List.copyOf(files),
              entry.approvesAny());
      List<String> remarks = new ArrayList<>();
      if (!entry.unusedFields().isEmpty()) {
        remarks.add("iagent does not use its " + Texts.someOf(entry.unusedFields(), 10) + ".");
      }
      if (!variables.left().isEmpty()) {
        remarks.add(
            "It gets %s as written, since iagent has no such value."
                .formatted(Texts.someOf(variables.left(), 10)));
      }
      List<String> proxies = environment.proxiesWithLogin();
      if (target instanceof Target.Program program
          && !proxies.isEmpty()
          && proxies.stream().noneMatch(program.env()::containsKey)) {
        remarks.add(
            "It gets your proxy without the password. If it needs the network, add"
                + " \"%1$s\": \"${%1$s}\" to its \"env\".".formatted(proxies.get(0)));
      }
      return new ServerPlan(target, launch, List.copyOf(remarks));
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

    private static URI address(String url) {
      try {
        var address = new URI(url);
        if (address.getHost() != null && url.matches("(?i)https?://.*")) {
          return address;
        }
      } catch (URISyntaxException e) {
        // Reported below, without the address, which may hold a key.
      }
      throw badAddress();
    }
  }
}
