package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.says;

import dev.iagent.agent.ScriptedModel;
import dev.iagent.grammar.PlainCells;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Starts notebooks that share a folder, a home and a model, which answers "OK". */
abstract class NotebookFixture {
  static final Path FORMATS = Path.of("src/test/resources/formats");

  final ScriptedModel model = new ScriptedModel().otherwise(sent -> says("OK"));
  @TempDir Path folder;
  @TempDir Path home;
  private final List<Notebook> started = new ArrayList<>();
  private Map<String, String> environment;

  @BeforeEach
  void serve() throws IOException {
    environment = model.serve(home);
  }

  @AfterEach
  void stop() {
    started.forEach(Notebook::close);
    model.close();
  }

  Notebook start(String name) {
    // A restart takes time, and logs are told apart by theirs.
    File[] logs = home.resolve(".iagent/logs").toFile().listFiles();
    for (File log : logs == null ? new File[0] : logs) {
      log.setLastModified(log.lastModified() - 1_000);
    }
    var notebook = new Notebook(folder, environment, name);
    started.add(notebook);
    return notebook;
  }

  Notebook start(PlainCells plainCells) {
    var notebook = new Notebook(folder, environment, plainCells);
    started.add(notebook);
    return notebook;
  }

  /** What the model is sent before a new task, without its own "OK"s. */
  List<String> past(Notebook notebook) {
    notebook.run("Next");
    List<String> sent = lastSent();
    return sent.subList(0, sent.size() - 1);
  }

  List<String> lastSent() {
    List<String> sent = model.sent().get(model.sent().size() - 1);
    return sent.stream()
        .filter(text -> !text.equals("OK"))
        .map(text -> text.replaceFirst("^\\[The kernel was restarted.*\\s+", ""))
        .toList();
  }

  List<Path> logs() throws IOException {
    try (Stream<Path> files = Files.list(home.resolve(".iagent/logs"))) {
      return files.toList();
    }
  }
}
