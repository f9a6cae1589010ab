package dev.iagent.front.jupyter;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.gson.JsonObject;
import dev.iagent.agent.Person;
import dev.iagent.cell.Cell;
import dev.iagent.cell.CellRunner;
import dev.iagent.front.jupyter.Channel.Incoming;
import dev.iagent.tool.interpreters.CodeException;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Language;
import dev.iagent.util.Lazy;
import dev.iagent.util.Text;
import io.github.spencerpark.jupyter.messages.Header;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.reply.InputReply;
import io.github.spencerpark.jupyter.messages.request.ExecuteRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** Answers execute requests. */
final class ExecuteHandler {
  private final Connection connection;
  private final Lazy<CellRunner> runner;
  private final InputHistory history;
  private final Comms comms;
  private final Set<String> consoleSessions = new HashSet<>();

  ExecuteHandler(
      Connection connection, Lazy<CellRunner> runner, InputHistory history, Comms comms) {
    this.comms = comms;
    this.connection = connection;
    this.runner = runner;
    this.history = history;
  }

  /** Notes that a client acts like {@code jupyter console}, which ignores display updates. */
  void noteConsole(Incoming request) {
    consoleSessions.add(request.session());
  }

  /** Runs the cell and returns the content of the reply. */
  Map<String, Object> run(Incoming request, Cancellation cancellation) {
    boolean silent = request.flag("silent", false);
    boolean isKept = !silent && request.flag("store_history", true);
    Cell cell = cell(request, isKept ? history.count() + 1 : 0);
    if (isKept) {
      history.add(cell.code());
    }
    BiConsumer<MessageType<?>, Map<String, ?>> publish = comms.outputsOf(request, cancellation);
    publish.accept(
        MessageType.PUBLISH_EXECUTE_INPUT,
        Map.of("code", cell.code(), "execution_count", history.count()));

    boolean canRedraw = cell.id() != null || !consoleSessions.contains(request.session());
    var screen = comms.screen(request, request, canRedraw, history.count(), cancellation);
    var isRunning = new AtomicBoolean(true);
    try (screen) {
      runner.get().run(cell, screen, person(request, cancellation, isRunning::get), cancellation);
    } catch (Throwable thrown) { // Even a stack overflow ends only the cell.
      Map<String, Object> error = Failure.output(thrown, language());
      if (!(thrown instanceof CodeException raised && raised.isShown())) {
        publish.accept(MessageType.PUBLISH_ERROR, error);
      }
      return counted(Failure.reply(error));
    } finally {
      isRunning.set(false);
    }
    Map<String, Object> values = expressions(request, cancellation);
    return counted(
        Map.of("status", "ok", "user_expressions", values, "payload", screen.payloads()));
  }

  /** Evaluates user_expressions. Their failure does not fail the cell. */
  private Map<String, Object> expressions(Incoming request, Cancellation cancellation) {
    if (!(request.fields().get("user_expressions") instanceof JsonObject all) || all.size() == 0) {
      return Map.of();
    }
    JsonNode asked = request.json().path("user_expressions");
    try {
      return Verbatim.fieldsOf(runner.get().report(asked, cancellation));
    } catch (IagentException e) {
      Map<String, Object> errors = new HashMap<>();
      asked.forEachEntry(
          (name, code) -> errors.put(name, Failure.reply(Failure.output(e, language()))));
      return errors;
    }
  }

  private Language language() {
    Optional<Language> set = runner.ifMade().map(CellRunner::language);
    return set.orElseGet(() -> Language.ofLocale(System.getenv()));
  }

  private Map<String, Object> counted(Map<String, Object> content) {
    var reply = new HashMap<>(content);
    reply.put("execution_count", history.count());
    return reply;
  }

  private Person person(Incoming request, Cancellation cancellation, BooleanSupplier isRunning) {
    return request.flag("allow_stdin", false)
        ? new ClientPerson(connection.stdin(), request, cancellation, isRunning)
        : Person.NOBODY;
  }

  private static Cell cell(Incoming request, int count) {
    String code = Objects.requireNonNullElse(request.content(ExecuteRequest.class).getCode(), "");
    Map<String, Object> metadata = request.message().getNonNullMetadata();
    List<String> deleted =
        metadata.get("deletedCells") instanceof List<?> ids
            ? ids.stream().map(String::valueOf).toList()
            : List.of();
    String id = metadata.get("cellId") instanceof String given ? given : null;
    return new Cell(code, id, deleted, count, /* isHidden= */ count == 0, request.id());
  }

  /** The person at the client that sent a cell, reached through the stdin socket. */
  record ClientPerson(
      Channel stdin, Incoming request, Cancellation cancellation, BooleanSupplier isRunning)
      implements Person {
    private static final int POLL_MILLIS = 50;

    @Override
    public boolean isPresent() {
      return isRunning.getAsBoolean();
    }

    @Override
    public String ask(Text prompt, Echo echo) {
      synchronized (stdin) {
        cancellation.throwIfCancelled();
        stdin.drain(); // A late answer to an interrupted question must not answer this one.
        return awaitAnswer(
            send(Map.of("prompt", prompt.toString(), "password", echo == Echo.HIDDEN)));
      }
    }

    /** Returns the question's id, once the client's stdin socket is there to take it. */
    private String send(Map<String, ?> question) {
      while (true) {
        try {
          return stdin.send(request, MessageType.INPUT_REQUEST, question);
        } catch (ZMQException e) {
          if (e.getErrorCode() != ZMQ.Error.EHOSTUNREACH.getCode()) {
            throw e;
          }
          cancellation.sleep(Duration.ofMillis(POLL_MILLIS));
        }
      }
    }

    private String awaitAnswer(String questionId) {
      while (true) {
        cancellation.throwIfCancelled();
        Optional<String> answer =
            stdin
                .receive(POLL_MILLIS)
                .filter(reply -> reply.type().equals(MessageType.INPUT_REPLY))
                .filter(reply -> !isForAnother(reply, questionId))
                .map(reply -> reply.content(InputReply.class).getValue());
        if (answer.isPresent()) {
          return answer.get();
        }
      }
    }

    /**
     * JupyterLab leaves an interrupted question's box open, and names that question in the reply.
     * Other clients name the cell, or nothing.
     */
    private boolean isForAnother(Incoming reply, String questionId) {
      Header<?> parent = reply.message().getParentHeader();
      if (parent == null) {
        return false;
      }
      if (MessageType.EXECUTE_REQUEST.equals(parent.getType())) {
        return !request.message().getHeader().getId().equals(parent.getId());
      }
      return MessageType.INPUT_REQUEST.equals(parent.getType())
          && !questionId.equals(parent.getId());
    }
  }
}
