package dev.iagent.session.trust;

import dev.iagent.agent.CallContext;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.session.settings.Claim;
import dev.iagent.session.settings.Repository;
import dev.iagent.session.settings.ServerClaims;
import dev.iagent.session.settings.Settings;
import dev.iagent.session.settings.TrustStore;
import dev.iagent.session.settings.TrustStore.Answer;
import dev.iagent.tool.mcp.ServerLaunch;
import dev.iagent.util.Answers;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A notebook's cells can be read, and the files beside it usually are not. So what those ask for
 * has no effect until the user says yes to it. This asks, and keeps the answers.
 */
public final class Trust {

  private static final Text NOT_ALLOWED =
      Text.of("Not allowed, so it has no effect.").then(Claim.REMEDY);

  private final Settings settings;
  private final TrustStore store;
  private final ServerClaims servers;
  private final Set<String> told = new HashSet<>();
  private final Map<Path, String> writtenByUser = new ConcurrentHashMap<>();
  // Only the cell's own user is asked. A run's answers may come from a recording in this very
  // folder.
  private RunContext cell = new RunContext(event -> {}, Person.NOBODY, new Cancellation());

  /** {@code launches} gives the MCP servers that a list would start. */
  public Trust(Settings settings, Function<Path, List<ServerLaunch>> launches) {
    this.settings = settings;
    this.store = settings.trustStore();
    this.servers = new ServerClaims(settings, launches);
  }

  /** Picks up edits to the settings, gives any new warnings, and settles what they ask for. */
  public synchronized void beginCell(RunContext context) {
    cell = context;
    if (!cell.person().isPresent()) {
      told.clear(); // A log of the run is read in pieces, so each cell says what it goes without.
    }
    // Allowing another home may reveal its settings, which may need consent too.
    do {
      settings.refresh().forEach(cell::notice);
    } while (askAbout(settings.withheld()));
    tellOnce(settings.withheld());
  }

  /** Settles which servers may start. */
  public synchronized void settleServers() {
    List<Claim> claims = servers.in(settings.mcpConfig());
    askAbout(claims);
    tellOnce(claims);
  }

  /** Settles which of the repository's instructions the model gets. */
  public synchronized void settleRepository() {
    List<Claim> claims = new Repository(settings).claims();
    askAbout(claims);
    tellOnce(claims);
  }

  /**
   * Settles the servers for %mcp. With nobody to ask, typing %mcp allows those whose files no agent
   * can have written.
   */
  public synchronized void settleTypedServers() {
    for (Claim claim : servers.in(settings.mcpConfig())) {
      told.remove(claim.content());
      if (!cell.person().isPresent()
          && store.answerTo(claim) == Answer.NONE
          && claim.files().stream()
              .allMatch(file -> store.isAsAtStart(file) || isAsUserWrote(file))) {
        store.allowForNow(claim);
      }
    }
    settleServers();
  }

  /** Throws if a value of the folder's still has no answer, as where nobody can be asked. */
  public void requireAnswers() {
    settings.requireAnswers();
  }

  public boolean mayStart(ServerLaunch launch) {
    return servers.of(settings.mcpConfig(), launch).map(store::allows).orElse(true);
  }

  /** The tool, with what the user's own write_file writes remembered for %mcp. */
  public Tool watching(Tool tool, Workspace workspace) {
    return !tool.spec().name().equals("write_file")
        ? tool
        : tool.around(
            (arguments, context) -> {
              ToolResult result = tool.call(arguments, context);
              if (context.origin() == CallContext.Origin.USER && result.ok()) {
                writtenByUser.put(
                    workspace.resolve(arguments.path("path").asText()),
                    Hashes.sha256(arguments.path("content").asText()));
              }
              return result;
            });
  }

  /** Asks about all that is not allowed, even after a no. Returns false if there is none. */
  public synchronized boolean askAgain() {
    List<Claim> claims = notAllowed();
    if (!claims.isEmpty()) {
      ask(claims);
      settings.refresh().forEach(cell::notice);
    }
    return !claims.isEmpty();
  }

  /** What the folder asks for and has not been given, in a sentence each. */
  public List<Text> waiting() {
    return notAllowed().stream().map(this::shown).toList();
  }

  /** Says yes to all that the folder's files now ask for, and returns what was new. */
  public List<Text> allowAll() {
    List<Text> allowed = new ArrayList<>();
    for (var open = notAllowed(lists()); !open.isEmpty(); open = notAllowed(lists())) {
      open.forEach(this::allow);
      open.forEach(claim -> allowed.add(shown(claim)));
      settings.refresh();
    }
    return allowed;
  }

  /** Says yes to those servers of a list whose files are all known. */
  public void allowServers(Path list, Predicate<Path> isKnown) {
    servers.in(list).stream()
        .filter(claim -> claim.files().stream().allMatch(isKnown))
        .forEach(this::allow);
  }

  private void allow(Claim claim) {
    if (!store.keep(claim, /* yes= */ true)) {
      throw new IagentException(
          "Could not keep your consent in {0}.",
          "Check that folder's permissions and the free space.", settings.usersHome());
    }
  }

  /** The list that is in use, and those nearby that a cell may name, such as .vscode/mcp.json. */
  private List<Path> lists() {
    Path folder = settings.folder();
    List<Path> lists = new ArrayList<>(List.of(settings.mcpConfig(), settings.file(".mcp.json")));
    Io.get(
            Text.of("list {0}", folder),
            () -> FileTree.list(folder, Files::isDirectory, Integer.MAX_VALUE))
        .forEach(inner -> lists.add(inner.resolve("mcp.json")));
    return lists;
  }

  private List<Claim> notAllowed() {
    return notAllowed(List.of(settings.mcpConfig()));
  }

  private List<Claim> notAllowed(List<Path> lists) {
    Set<String> seen = new HashSet<>();
    return Stream.of(
            settings.withheld().stream(),
            lists.stream().flatMap(list -> servers.in(list).stream()),
            new Repository(settings).claims().stream())
        .flatMap(claims -> claims)
        .filter(claim -> !store.allows(claim) && seen.add(claim.content()))
        .toList();
  }

  /**
   * If a needed claim has no answer, asks about all open claims together, so that the user is asked
   * once.
   */
  private boolean askAbout(List<Claim> needed) {
    Predicate<Claim> isOpen = claim -> store.answerTo(claim) == Answer.NONE;
    boolean asks = cell.person().isPresent() && needed.stream().anyMatch(isOpen);
    if (asks) {
      ask(notAllowed().stream().filter(isOpen).toList());
    }
    return asks;
  }

  // The question names no value: JupyterLab leaves it on the screen, and the trace keeps it too.
  private void ask(List<Claim> claims) {
    claims.forEach(claim -> cell.notice(shown(claim)));
    Text question = Text.of("Allow it? yes or no: ");
    String answer = cell.person().ask(question, Person.Echo.SHOWN);
    while (!Answers.isYes(answer) && !Answers.isNo(answer)) {
      answer =
          cell.person().ask(Text.of("Please answer yes or no.").then(question), Person.Echo.SHOWN);
    }
    boolean yes = Answers.isYes(answer);
    for (Claim claim : claims) {
      store.keep(claim, yes);
      told.add(claim.content());
    }
    cell.notice(yes ? Text.of("Allowed, until that changes.") : NOT_ALLOWED);
  }

  private void tellOnce(List<Claim> claims) {
    for (Claim claim : claims) {
      if (!store.allows(claim) && told.add(claim.content())) {
        cell.notice(shown(claim).then(NOT_ALLOWED));
      }
    }
  }

  private boolean isAsUserWrote(Path file) {
    String written = writtenByUser.get(Workspace.real(file));
    return written != null
        && Files.isRegularFile(file)
        && written.equals(Io.get(Text.of("read {0}", file), () -> Hashes.sha256(file)));
  }

  private Text shown(Claim claim) {
    return claim.shown(settings.secrets());
  }
}
