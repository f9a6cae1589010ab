package dev.iagent.session;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Texts;
import dev.iagent.workspace.Listing;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Commands;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a model cannot guess and its tools need: the date, the system, the files and the limits. */
final class Situation {
  private static final int MAX_NAMES = 25;
  private static final int MAX_NAME_LENGTH = 80;
  private static final Pattern PLAIN_NAME =
      Pattern.compile("(?U)[\\w./-]{1," + MAX_NAME_LENGTH + "}");
  private static final String MORE = "…";

  private final Workspace workspace;
  private final Commands commands;
  private final BooleanSupplier network;
  private final Map<String, List<String>> listedFor = new ConcurrentHashMap<>();

  Situation(Workspace workspace, Commands commands, BooleanSupplier network) {
    this.workspace = workspace;
    this.commands = commands;
    this.network = network;
  }

  /** {@code past} is the agent's conversation so far. */
  String describe(String agent, List<ToolSpec> tools, List<Message> past) {
    List<String> facts = new ArrayList<>();
    LocalDate today = LocalDate.now(ZoneId.systemDefault());
    // A formatter would first load the locale's data.
    String day = today.getDayOfWeek().name();
    facts.add(
        "Today is "
            + day.charAt(0)
            + day.substring(1).toLowerCase(Locale.ROOT)
            + ", "
            + today
            + ".");
    boolean runsPrograms = tools.stream().anyMatch(tool -> !tool.language().isEmpty());
    if (runsPrograms) {
      facts.add(system());
      if (commands.isSandboxed()) {
        facts.add("A sandbox lets commands write only in the workspace and /tmp, and hides ~.");
      }
    }
    if (!tools.isEmpty() && !network.getAsBoolean()) {
      facts.add("The network is off.");
    }
    if (runsPrograms || tools.stream().anyMatch(tool -> tool.parameters().contains("path"))) {
      facts.add(files(agent, past));
    }
    return String.join(" ", facts);
  }

  private static String system() {
    String name = System.getProperty("os.name");
    if (name.startsWith("Windows")) {
      return "The system is Windows, with Git Bash.";
    }
    String system = name.startsWith("Mac") ? "macOS, with BSD commands" : name;
    return "The system is " + system + ", where Python is python3.";
  }

  // A change to the system prompt loses the server's cache. So the old list is kept while the
  // conversation mentions every file that has come or gone since.
  private String files(String agent, List<Message> past) {
    List<String> now = names(workspace.listing());
    List<String> listed =
        listedFor.merge(agent, now, (old, any) -> isExplained(old, now, past) ? old : now);
    return listed.isEmpty()
        ? "When last listed, the workspace was empty."
        : listed.stream()
            .map(Situation::quoted)
            .collect(joining(", ", "When last listed, the workspace held: ", "."));
  }

  private static List<String> names(Listing listing) {
    List<String> names = listing.names();
    return names.size() <= MAX_NAMES
        ? names
        : Stream.concat(names.stream().limit(MAX_NAMES), Stream.of(MORE)).toList();
  }

  private static boolean isExplained(List<String> old, List<String> now, List<Message> past) {
    return Stream.concat(old.stream(), now.stream())
        .filter(name -> old.contains(name) != now.contains(name))
        .allMatch(name -> past.stream().anyMatch(message -> tellsOf(message, name)));
  }

  private static boolean tellsOf(Message message, String name) {
    return message instanceof Message.Result done
        && (done.call().arguments().contains(name) || done.result().text().contains(name));
  }

  // A name can hold a line break or a sentence, and must still read as a name.
  private static String quoted(String name) {
    return name.equals(MORE) || PLAIN_NAME.matcher(name).matches()
        ? name
        : TextNode.valueOf(Texts.cutEnd(name, MAX_NAME_LENGTH)).toString();
  }
}
