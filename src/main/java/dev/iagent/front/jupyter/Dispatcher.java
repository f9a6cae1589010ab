package dev.iagent.front.jupyter;

import dev.iagent.cell.CellRunner;
import dev.iagent.front.jupyter.Channel.Incoming;
import dev.iagent.grammar.PlainCells;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Language;
import dev.iagent.util.Lazy;
import dev.iagent.util.Threads;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.RequestType;
import io.github.spencerpark.jupyter.messages.request.CompleteRequest;
import io.github.spencerpark.jupyter.messages.request.HistoryRequest;
import io.github.spencerpark.jupyter.messages.request.InspectRequest;
import io.github.spencerpark.jupyter.messages.request.IsCompleteRequest;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/**
 * Gives each request its reply, between a busy and an idle status. Cells run on the shell socket's
 * thread, one at a time; the control socket has a thread of its own, so that it can stop them.
 */
final class Dispatcher {
  // "Run all" sends its cells in a burst, whose tail may be on its way when the first one fails.
  private static final Duration BURST = Duration.ofMillis(50);

  private final Connection connection;
  private final Lazy<CellRunner> runner;
  private final Runnable shutDown;
  private final PlainCells plainCells;
  private final InputHistory history = new InputHistory();
  private final Comms comms;
  private final ExecuteHandler cells;
  private final EditorHelp editor;
  private final Semaphore shellTurn = new Semaphore(1);
  private final AtomicBoolean warming = new AtomicBoolean();
  private volatile Cancellation current = new Cancellation();
  private volatile boolean stopping;

  Dispatcher(
      Connection connection, Lazy<CellRunner> runner, PlainCells plainCells, Runnable shutDown) {
    this.plainCells = plainCells;
    this.connection = connection;
    this.runner = runner;
    this.shutDown = shutDown;
    this.comms = new Comms(connection.iopub(), runner);
    this.cells = new ExecuteHandler(connection, runner, history, comms);
    this.editor = new EditorHelp(runner);
  }

  void serveNextOnShell() {
    connection.shell().receive(Channel.FOR_EVER).ifPresent(this::serveOnShell);
  }

  void serveNextOnControl() {
    Channel control = connection.control();
    control.receive(Channel.FOR_EVER).ifPresent(request -> serve(control, request, this::manage));
  }

  void interrupt() {
    current.interrupt();
    runner.ifMade().ifPresent(CellRunner::interruptSequels);
  }

  /** Interrupts the running cell, waits for its reply and lets no other begin. */
  void stopCells() {
    stopping = true;
    current.cancel();
    shellTurn.acquireUninterruptibly();
    shellTurn.release();
  }

  private void serveOnShell(Incoming request) {
    shellTurn.acquireUninterruptibly();
    try {
      current = new Cancellation(); // Before "busy", on seeing which a client may interrupt.
      if (!stopping) {
        connection.iopub().awaitRoom(current);
      }
      var queued = new ArrayList<Incoming>();
      serve(connection.shell(), request, stopping ? this::abort : same -> answer(same, queued));
      for (Incoming next : queued) {
        current = new Cancellation(); // A widget's message is not lost with an interrupted cell.
        serve(connection.shell(), next, this::abort);
      }
    } finally {
      shellTurn.release();
    }
  }

  private void serve(
      Channel channel, Incoming request, Function<Incoming, Map<String, Object>> handler) {
    connection.iopub().status(request, "busy");
    Object content = request.message().getContent();
    if (content instanceof RequestType<?> asked) {
      channel.send(request, asked.getReplyType(), replyOrError(request, handler));
    } else if (request.type().getName().startsWith("comm_")
        && channel.equals(connection.shell())
        && !stopping) {
      comms.receive(request, current);
    }
    connection.iopub().status(request, "idle");
    if (request.type().equals(MessageType.KERNEL_INFO_REQUEST) && !warming.getAndSet(true)) {
      Threads.start("warm-up", this::warm);
    } else if (request.type().equals(MessageType.SHUTDOWN_REQUEST)) {
      shutDown.run();
    }
  }

  private static Map<String, Object> replyOrError(
      Incoming request, Function<Incoming, Map<String, Object>> handler) {
    try {
      return handler.apply(request);
    } catch (Throwable thrown) { // A client that gets no reply waits for ever.
      return Failure.reply(Failure.output(thrown, Language.EN));
    }
  }

  /** Answers a shell request. A cell that fails moves the requests behind it to {@code queued}. */
  private Map<String, Object> answer(Incoming request, List<Incoming> queued) {
    if (!request.type().equals(MessageType.EXECUTE_REQUEST)) {
      return lookUp(request);
    }
    Map<String, Object> reply = cells.run(request, current);
    boolean stopOnError = request.flag("stop_on_error", true) && !request.flag("silent", false);
    if (stopOnError && "error".equals(reply.get("status"))) {
      // Before the reply, so that a cell sent in answer to the error is not aborted.
      LockSupport.parkNanos(BURST.toNanos());
      queued.addAll(connection.shell().drain());
    }
    return reply;
  }

  private Map<String, Object> abort(Incoming request) {
    boolean isCell = request.type().equals(MessageType.EXECUTE_REQUEST);
    return isCell ? Map.of("status", "aborted") : lookUp(request);
  }

  private Map<String, Object> lookUp(Incoming request) {
    String type = request.type().getName();
    if (type.equals("is_complete_request") || type.equals("history_request")) {
      cells.noteConsole(request);
    }
    return switch (type) {
      case "complete_request" -> editor.complete(request.content(CompleteRequest.class));
      case "inspect_request" -> editor.inspect(request.content(InspectRequest.class));
      case "is_complete_request" -> editor.isComplete(request.content(IsCompleteRequest.class));
      case "history_request" -> history.reply(request.content(HistoryRequest.class));
      default -> manage(request);
    };
  }

  /** Answers the requests that are safe while a cell runs. */
  private Map<String, Object> manage(Incoming request) {
    return switch (request.type().getName()) {
      case "kernel_info_request" -> KernelInfo.reply(plainCells);
      case "comm_info_request" -> comms.info(request);
      case "shutdown_request" -> Map.of("status", "ok", "restart", request.flag("restart", false));
      case "interrupt_request" -> {
        interrupt();
        yield Map.of("status", "ok");
      }
      default ->
          throw new IagentException(
              "The control channel does not take {0}.",
              "Send it on the shell channel.", request.type());
    };
  }

  /** Opens the cell runner while the user is still typing the first cell. */
  private void warm() {
    try {
      var unused = runner.get();
    } catch (IagentException e) {
      System.getLogger(getClass().getName())
          .log(Level.DEBUG, "The first cell will report this.", e);
    }
  }
}
