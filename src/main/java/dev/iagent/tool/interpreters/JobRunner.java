package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.CallContext;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.ToolCall;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.workspace.process.Capture;
import dev.iagent.workspace.process.Commands;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs in a process that lasts between them: started at first need, and again if it ends.
 *
 * <p>A job says whether the user wrote the code ("by_user"), which calls from code wait for it
 * ("within"), whether other threads keep out of it ("aside"), and which variables to set first.
 * Messages are told apart by "type":
 *
 * <pre>
 * jobs     cell       code, file, count, magics   the user's, with its outputs shown
 *          run        code                        the tool's, with its value as text
 *          call       name, arguments             of a tool that a cell defined
 *          hook       name, call, result          gives text and arguments
 *          copy       tools, without              gives code that makes this state again
 *          look       names, rows                 gives values and shapes of globals
 *          keep       steps                       gives a cell that does them again
 *          check      code, run                   gives whether an expression holds
 *          comm       message, parent             from a widget on the page
 *          expressions  all                       gives the value of each
 *          complete, inspect, is_complete         code, cursor, detail
 * to it    interrupt  job                         stop the job, and keep the state
 *          answer     call, and one of value (with variables), error and cancelled
 * from it  began                                  what is printed is now this job's
 *          text       text                        for the result alone
 *          no_ipython                             this cell does without
 *          lost       names                       variables whose values are gone
 *          output     kind, content               an output, or a comm message
 *          define     role, name, function, description, schema, read_only, approve
 *          setenv     name, value                 which may be a key
 *          call       call, name, arguments       for {@link Callbacks}
 *          cancel     call
 *          done       value, or error with name, message, traceback and shown
 * both     bytes      call, bytes, own            for {@link GatewayTunnel}
 * </pre>
 *
 * <p>What names a cell that is done goes to {@link Sequels}.
 */
final class JobRunner {
  private static final Duration TIME_TO_HELP = Duration.ofSeconds(10);

  private final Language language;
  private final Commands commands;
  private final Definitions definitions;
  private final Callbacks callbacks;
  private final Function<ChildLink, JsonNode> unsentVariables;
  private final Lock turn = new ReentrantLock();
  private volatile @Nullable ChildLink link;
  private volatile @Nullable Sequels sequels;
  private @Nullable ChildLink spare;

  JobRunner(
      Language language,
      Commands commands,
      Definitions definitions,
      Callbacks callbacks,
      Function<ChildLink, JsonNode> unsentVariables) {
    this.language = language;
    this.commands = commands;
    this.definitions = definitions;
    this.callbacks = callbacks;
    this.unsentVariables = unsentVariables;
  }

  String language() {
    return language.name();
  }

  /** Starts a process for the first job to take, if the settings are still the same by then. */
  synchronized void startAhead() {
    if (link == null && spare == null) {
      spare = language.startAhead();
    }
  }

  boolean isStarted() {
    return link != null;
  }

  boolean isUsable() {
    return lifetime().getAsBoolean();
  }

  /** Says, from now on, whether the present process is still usable. */
  BooleanSupplier lifetime() {
    ChildLink current = link;
    return () -> current != null && current.isUsable();
  }

  /** Jobs from several threads take turns, but for those that running code is waiting for. */
  Cancellation.Registration takeTurn(CallContext context) {
    return context.run().openCalls().isEmpty() ? context.cancellation().lock(turn) : () -> {};
  }

  /** Runs a job to its end. The user's own have no time limit. */
  Execution run(
      ObjectNode request, CallContext context, Duration modelTimeout, @Nullable Sequel sequel) {
    String type = request.path("type").asText();
    boolean isShown = Set.of("cell", "comm", "hook").contains(type);
    boolean isHelp = request.has("cursor");
    // The next cell should be the one to say that the process starts again.
    boolean mayRestart = !isHelp && !Set.of("comm", "expressions").contains(type);
    request.put("aside", !mayRestart || request.path("hidden").asBoolean());
    // A model can only call a tool or set off a hook. It is the user who wrote them.
    var author =
        type.equals("run") ? context : new CallContext(context.call(), context.run(), null);
    Secrets secrets = commands.secrets();
    String source =
        request.has("code")
            ? request.path("code").asText()
            : request.path("name").asText() + " " + request.path("arguments");
    Capture kept = commands.capture(source, isShown ? text -> {} : context::print);
    try (var output = new Printout(kept, secrets, isShown ? context.run()::emit : null)) {
      ChildLink current = connect(request, mayRestart, author, output);
      Execution execution = execution(current, output, author);
      if (sequel != null) {
        Objects.requireNonNull(sequels).add(execution.id(), sequel);
      }
      Duration timeout = context.origin() == CallContext.Origin.USER ? null : modelTimeout;
      execution.run(request, isHelp ? TIME_TO_HELP : timeout, context.run());
      // No variable is worth losing for a completion.
      if (!execution.isAnswered() && !isHelp) {
        disconnect(current, output);
      }
      return execution;
    }
  }

  private Execution execution(ChildLink current, Printout output, CallContext author) {
    var calls =
        new OpenCalls(callbacks, author, commands.secrets(), () -> unsentVariables.apply(current));
    Consumer<JsonNode> adopt =
        definition -> output.remark(definitions.adopt(definition, language(), current));
    boolean mayDefine = author.origin() == CallContext.Origin.USER;
    return new Execution(language(), current, output, calls, mayDefine ? adopt : any -> {});
  }

  /** Starts the process if need be, and completes the request for it. */
  private synchronized ChildLink connect(
      ObjectNode request, boolean mayRestart, CallContext author, Printout output) {
    ChildLink current = link;
    // Code that changes a setting goes on in the process that it is in.
    if (current != null
        && !current.isUsable()
        && !(current.child().isAlive() && !author.run().openCalls().isEmpty())) {
      if (!mayRestart) {
        throw new IagentException("{0} has to start again.", "Run a cell first.", language());
      }
      output.remark(
          Text.of(
              current.child().isAlive()
                  ? "{0} was started again, as its settings changed; its variables are lost"
                  : "{0} was started again, as it had ended; its variables are lost",
              language()));
      disconnect(current, output);
      current = null;
    }
    if (current == null) {
      current = start();
    }
    language.addSettings(request, output::remark);
    request
        .put("by_user", author.origin() == CallContext.Origin.USER)
        .set("variables", unsentVariables.apply(current));
    author.run().openCalls().forEach(request.putArray("within")::add);
    return current;
  }

  private ChildLink start() {
    ChildLink started = takeSpare().orElseGet(language::start);
    var own =
        new Sequels(
            started, commands, (output, context) -> execution(started, output, ofUser(context)));
    started.listenAfterJobs(own);
    sequels = own;
    link = started;
    return started;
  }

  private Optional<ChildLink> takeSpare() {
    ChildLink taken = spare;
    spare = null;
    if (taken != null && !taken.isUsable()) {
      taken.child().end();
      return Optional.empty();
    }
    return Optional.ofNullable(taken);
  }

  /** For a job of the user's that is no call of a tool. */
  static CallContext ofUser(RunContext context) {
    return new CallContext(new ToolCall("", "", ""), context, null);
  }

  private synchronized void disconnect(ChildLink ended, Printout output) {
    if (ended.equals(link)) {
      link = null;
    }
    ended.child().end();
    definitions.lostWith(ended).ifPresent(output::remark);
  }
}
