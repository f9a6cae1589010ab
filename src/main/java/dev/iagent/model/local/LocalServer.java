package dev.iagent.model.local;

import dev.iagent.agent.Model;
import dev.iagent.agent.Request;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.Threads;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.Sender;
import dev.iagent.workspace.process.Child;
import dev.iagent.workspace.process.Tail;
import dev.iagent.workspace.process.Unconfined;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.OkHttpClient;

/** One run of a local model's server, on a free loopback port. */
public final class LocalServer {
  /** The address of one that has not started, and so has no port. */
  public static final String ANY_URL = "http://" + Engine.HOST + "/v1";

  private static final Duration POLL_PAUSE = Duration.ofMillis(50);
  private static final Duration BEFORE_WARMING = Duration.ofSeconds(2);
  private static final int POLLS_FOR_LAST_WORDS = 10;
  // llama-server writes "system_info: … CPU : AVX2 = 1", and Ollama "msg=system CPU.0.AVX2=1".
  private static final Pattern SPEED_REPORT = Pattern.compile("system_info:|msg=system ");
  private static final Pattern FAST =
      Pattern.compile(
          "\\b(AVX2|NEON|VSX|VXE|RISCV_V|LASX) ?= ?1|offloaded [1-9]\\d*/\\d+ layers to GPU"
              + "|\\b(CUDA|ROCm|Vulkan|SYCL|MTL)\\d|\\bMetal\\b");

  private final Engine engine;
  private final Tail log;
  private final Child child;
  private final List<Thread> readers;
  private volatile Cancellation warming = new Cancellation();
  private boolean speedReported;
  private boolean fast;

  LocalServer(Engine engine, Map<String, String> inherited, Secrets secrets) {
    this.engine = engine;
    secrets.add(engine.key);
    log = new Tail(secrets);
    var variables = new HashMap<>(engine.defaults);
    variables.putAll(inherited);
    try {
      child = Unconfined.launch(engine.command, engine.folder, variables, engine.variables);
    } catch (IagentException e) {
      engine.close();
      throw e;
    }
    readers =
        List.of(
            Threads.start("local-server", () -> read(child.output())),
            Threads.start("local-server", () -> read(child.errors())));
  }

  public String baseUrl() {
    return engine.origin + "/v1";
  }

  public String key() {
    return engine.key;
  }

  /** What a request must call the model. */
  public String model(LocalName name) {
    return engine.model.orElse(name.shown());
  }

  public boolean cutsSilently() {
    return engine.cutsSilently;
  }

  /**
   * Sends a request only to fill the server's cache. It waits a moment first, and gives way to any
   * real request.
   */
  public void warm(Model client, Request request) {
    var mine = new Cancellation();
    warming.cancel();
    warming = mine;
    Threads.start(
        "local-server",
        () -> {
          try {
            mine.sleep(BEFORE_WARMING);
            client.reply(request, event -> {}, mine);
          } catch (IagentException e) {
            // A real request will meet the same fault, and report it.
          }
        });
  }

  /** A client of this server, whose errors say so if the cause is that the server has died. */
  public Model watching(Model client) {
    return (request, events, cancellation) -> {
      warming.cancel();
      try {
        return client.reply(request, events, cancellation);
      } catch (IagentException e) {
        requireAlive(cancellation);
        throw e;
      }
    };
  }

  /** Waits for the model to load, which has no time limit, since a disk can be very slow. */
  void awaitReady(Network network, Cancellation cancellation) {
    OkHttpClient client =
        network.clientFor(engine.probe().url()).readTimeout(Duration.ZERO).build();
    while (!isLoaded(client, cancellation)) {
      if (!isAlive()) {
        awaitLastWords(cancellation);
        throw exitError(Engine.IF_IT_DOES_NOT_LOAD);
      }
      cancellation.sleep(POLL_PAUSE);
    }
    engine.onLoaded(client, cancellation);
  }

  Text describeStart() {
    return Text.of(
        "Started {0}, which only this kernel can use, and which stops with it.", engine.name);
  }

  synchronized List<Text> warnings() {
    Text slow =
        Text.of(
            "{0} uses neither vector instructions (AVX2) nor a GPU, so replies will be about ten"
                + " times slower than they could be.",
            engine.name);
    List<Text> all = new ArrayList<>(engine.warnings);
    if (speedReported && !fast) {
      all.add(slow.then(engine.ifSlow()));
    }
    return all;
  }

  boolean isAlive() {
    return child.isAlive();
  }

  void stop() {
    warming.cancel();
    child.end();
    engine.close();
  }

  /** How it ended, what happens next, and the end of its log. */
  IagentException exitError(Text remedy) {
    return new IagentException(
        Text.of("{0} exited with code {1}.", engine.name, child.exitCode().orElseThrow()),
        Text.join("", List.of(remedy, log.lastWords())));
  }

  private boolean isLoaded(OkHttpClient client, Cancellation cancellation) {
    try {
      return Sender.send(client.newCall(engine.probe()), cancellation, engine::isLoaded);
    } catch (IOException e) {
      return false; // It is not listening yet.
    }
  }

  private void requireAlive(Cancellation cancellation) {
    cancellation.throwIfCancelled();
    awaitLastWords(cancellation);
    if (!isAlive()) {
      throw exitError(Text.of("Run the cell again to restart it."));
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

  private void read(InputStream stream) {
    try (var lines = new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        noteSpeed(line);
        log.accept(line + "\n");
      }
    } catch (IOException e) {
      // The server has been ended.
    }
  }

  /** Learns from the log whether it has vector instructions or a GPU to work with. */
  private synchronized void noteSpeed(String line) {
    if (!fast) {
      fast = FAST.matcher(line).find();
      speedReported |= SPEED_REPORT.matcher(line).find();
    }
  }
}
