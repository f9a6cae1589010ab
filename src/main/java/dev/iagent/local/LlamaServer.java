package dev.iagent.local;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.Model;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.process.Child;
import dev.iagent.workspace.process.Tail;
import dev.iagent.workspace.process.Unconfined;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;

/** One run of llama-server, on a free loopback port and behind a key that only it is told. */
public final class LlamaServer {
  public static final String LOOPBACK = "127.0.0.1";

  // As variables, so that the user's own win, and a build that lacks an option still starts.
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "LLAMA_ARG_REASONING", "off", // On a laptop, thinking takes minutes a step.
          "LLAMA_ARG_N_PREDICT", "4096", // A small model can repeat itself without end.
          "LLAMA_ARG_CACHE_RAM", "1024"); // Megabytes for old prompts; the usual is 8,192.
  private static final Duration POLL_PAUSE = Duration.ofMillis(50);
  private static final int POLLS_FOR_LAST_WORDS = 10;
  private static final int HEALTH_TIMEOUT_MILLIS = 1000;

  private final int port = freePort();
  private final String key = UUID.randomUUID().toString();
  private final Tail log;
  private final Child child;
  private final List<Thread> readers;

  LlamaServer(LlamaProgram program, Weights weights, int contextTokens) {
    program.secrets().add(key);
    log = new Tail(program.secrets());
    var inherited = new HashMap<>(program.inheritedVariables());
    DEFAULTS.forEach(inherited::putIfAbsent);
    Path folder = Objects.requireNonNull(weights.file().getParent());
    // Not as an argument, which every user of the computer can read.
    Map<String, String> own = Map.of("LLAMA_API_KEY", key);
    child = Unconfined.launch(command(program, weights, contextTokens), folder, inherited, own);
    readers = List.of(read(child.output()), read(child.errors()));
  }

  public String baseUrl() {
    return origin() + "/v1";
  }

  public String key() {
    return key;
  }

  /** A client of this server, whose errors say so if the cause is that the server has died. */
  public Model watching(Model client) {
    return (request, events, cancellation) -> {
      Consumer<Event> watched =
          event -> {
            if (event instanceof Event.Notice) { // Of a retry, which may be hopeless.
              requireAlive(cancellation);
            }
            events.accept(event);
          };
      try {
        return client.reply(request, watched, cancellation);
      } catch (IagentException e) {
        requireAlive(cancellation);
        throw e;
      }
    };
  }

  /** Waits for the model to load, which has no time limit, since a disk can be very slow. */
  void awaitReady(Cancellation cancellation) {
    while (!answers()) {
      if (!isAlive()) {
        awaitLastWords(cancellation);
        throw exitError(
            "Check the file, update llama.cpp, or lower context_window to save memory.");
      }
      cancellation.sleep(POLL_PAUSE);
    }
  }

  boolean isAlive() {
    return child.isAlive();
  }

  void stop() {
    child.end();
  }

  /** How it ended, what happens next, and the end of its log. */
  String describeExit(String next) {
    return exitError(next).getMessage();
  }

  private IagentException exitError(String remedy) {
    return new IagentException(
        "llama-server exited with code " + child.exitCode().orElseThrow() + ".",
        remedy + log.lastWords());
  }

  private List<String> command(LlamaProgram program, Weights weights, int contextTokens) {
    var command = new ArrayList<>(List.of(program.find(), "--jinja"));
    command.addAll(List.of("--model", FileNames.text(weights.file())));
    command.addAll(List.of("--host", LOOPBACK, "--port", Integer.toString(port)));
    // One slot has the whole context, and reuses its last prompt.
    command.addAll(List.of("--ctx-size", Integer.toString(contextTokens), "--parallel", "1"));
    command.addAll(List.of("--temp", "0.6"));
    weights
        .template()
        .ifPresent(file -> command.addAll(List.of("--chat-template-file", FileNames.text(file))));
    return command;
  }

  private boolean answers() {
    try {
      var health =
          (HttpURLConnection)
              URI.create(origin() + "/health").toURL().openConnection(Proxy.NO_PROXY);
      health.setConnectTimeout(HEALTH_TIMEOUT_MILLIS);
      health.setReadTimeout(HEALTH_TIMEOUT_MILLIS);
      int status = health.getResponseCode();
      health.disconnect();
      return status == HttpURLConnection.HTTP_OK;
    } catch (IOException e) {
      return false;
    }
  }

  private void requireAlive(Cancellation cancellation) {
    cancellation.throwIfCancelled();
    awaitLastWords(cancellation);
    if (!isAlive()) {
      throw exitError("Run the cell again to restart it.");
    }
  }

  // A connection breaks a moment before the end of the process is known.
  private void awaitLastWords(Cancellation cancellation) {
    for (int poll = 0; poll < POLLS_FOR_LAST_WORDS; poll++) {
      if (isAlive() || readers.stream().anyMatch(Thread::isAlive)) {
        cancellation.sleep(POLL_PAUSE);
      }
    }
  }

  private String origin() {
    return "http://" + LOOPBACK + ":" + port;
  }

  private Thread read(InputStream stream) {
    var reader = new Thread(() -> log.readAll(stream), "iagent-llama-log");
    reader.setDaemon(true);
    reader.start();
    return reader;
  }

  private static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new IagentException(
          "No port is free for llama-server: " + IagentException.reason(e) + ".",
          "Check that programs may listen on " + LOOPBACK + ".");
    }
  }
}
