package dev.iagent.tool.interpreters.jshell;

import dev.iagent.util.Utf8Sink;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * {@code System.out} and {@code System.err} go to the cell, and {@code System.in} is its input box.
 */
final class StandardStreams extends InputStream {
  private static final int MAX_PROMPT = 200;

  private final KernelLink link;
  private ByteArrayInputStream typed = new ByteArrayInputStream(new byte[0]);
  private volatile String lastPrinted = "";

  private StandardStreams(KernelLink link) {
    this.link = link;
  }

  static void install(KernelLink link) {
    var streams = new StandardStreams(link);
    System.setIn(streams);
    System.setOut(streams.printing("stdout"));
    System.setErr(streams.printing("stderr"));
  }

  private PrintStream printing(String stream) {
    var sink =
        new Utf8Sink(
            text -> {
              lastPrinted = text.isBlank() ? lastPrinted : text;
              link.print(stream, text);
            });
    return new PrintStream(sink, true, StandardCharsets.UTF_8) {
      @Override
      public void close() {} // Later cells need it too.
    };
  }

  @Override
  public int read() {
    return line().read();
  }

  @Override
  public int read(byte[] bytes, int offset, int length) {
    return length == 0 ? 0 : line().read(bytes, offset, length);
  }

  @Override
  public int available() {
    return typed.available();
  }

  private ByteArrayInputStream line() {
    if (typed.available() == 0) {
      // Java has no prompts. The last line printed tells a recording what is asked for.
      String asked = lastPrinted.strip().lines().reduce("", (earlier, later) -> later);
      String prompt = asked.substring(Math.max(0, asked.length() - MAX_PROMPT));
      lastPrinted = "";
      Object answer = Notebook.ask("input", Map.of("prompt", prompt, "printed", true));
      if (answer == null) {
        throw new Notebook.AgentException("Nobody can type input here. Put the value in the code.");
      }
      typed = new ByteArrayInputStream((answer + "\n").getBytes(StandardCharsets.UTF_8));
    }
    return typed;
  }
}
