package dev.iagent.session.tracing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Span;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.Workspace;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs as one file of OTLP JSON. */
public final class OtlpFile {
  private static final String START = "{\"resourceSpans\":";

  private OtlpFile() {}

  /** It replaces only an earlier export, and says where that has gone. */
  public static Optional<Text> write(Map<Integer, Span> runs, String name, Settings settings) {
    if (runs.isEmpty()) {
      throw new IagentException("This kernel has made no run yet.", "Run a task first.");
    }
    Path file = Workspace.real(settings.file(name));
    Text action = Text.of("write {0}", name);
    Io.run(action, () -> AtomicFiles.checkWritable(file));
    boolean isTaken = file.toFile().length() > 0;
    if (isTaken && !Io.get(action, () -> TextFiles.start(file)).startsWith(START)) {
      throw new IagentException(
          "{0} exists, and is not an export of runs.",
          "Choose another name, such as runs.json.", name);
    }
    Optional<Text> kept =
        isTaken ? Optional.of(new Attic(settings.home()).keepCopy(name, file)) : Optional.empty();
    Io.run(action, () -> AtomicFiles.write(file, draft -> write(runs, draft, settings.secrets())));
    return kept;
  }

  /** One span at a time, since the file can be far larger than the runs are in memory. */
  private static void write(Map<Integer, Span> runs, Path draft, Secrets secrets)
      throws IOException {
    var form = new OtlpSpans(secrets, () -> runs);
    // A task that code has started is inside that code's trace.
    List<Span> spans =
        runs.values().stream()
            .map(run -> run.path().get(1))
            .distinct()
            .flatMap(Span::tree)
            .toList();
    String empty = OtlpSpans.document(List.of()).toString();
    int inside = empty.indexOf("[]") + 1;
    try (var out = new OutputStreamWriter(Files.newOutputStream(draft), StandardCharsets.UTF_8)) {
      out.write(empty.substring(0, inside));
      String comma = "";
      for (Span span : spans) {
        for (JsonNode json : form.of(span)) {
          out.write(comma + json);
          comma = ",";
        }
      }
      out.write(empty.substring(inside) + "\n");
    }
  }
}
