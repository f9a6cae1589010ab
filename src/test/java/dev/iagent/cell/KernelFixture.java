package dev.iagent.cell;

import dev.iagent.agent.FakeServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What conftest.py gives a test, with no new process: a folder, a home, a model and an agent. */
abstract class KernelFixture {
  final FakeServer model = new FakeServer();

  /** For a reply to wait on. It opens when the test ends, if not before. */
  final CountDownLatch hold = new CountDownLatch(1);

  @TempDir Path folder;
  @TempDir Path home;

  /** A notebook that is set up to use {@link #model}. */
  Notebook agent;

  private final List<Notebook> started = new ArrayList<>();

  @BeforeEach
  final void startTheAgent() throws IOException {
    model.start();
    agent = start(model.variables());
  }

  @AfterEach
  final void stopAll() {
    hold.countDown();
    started.forEach(Notebook::close);
    model.close();
  }

  /** Another notebook, with no model. */
  Notebook keyless() {
    return start(Map.of());
  }

  /** Another notebook. The variables add to an environment with nothing of the developer's. */
  Notebook start(Map<String, String> variables) {
    return start(folder, variables);
  }

  Notebook start(Path place, Map<String, String> variables) {
    var environment = new HashMap<>(variables);
    environment.put("PATH", System.getenv("PATH"));
    environment.put("HOME", home.toString());
    environment.put("IAGENT_HOME", home.resolve(".iagent").toString());
    var notebook = new Notebook(place, environment);
    started.add(notebook);
    return notebook;
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  void write(String name, String content) {
    write(file(name), content);
  }

  static void write(Path file, String content) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String read(String name) {
    return read(file(name));
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void makeFolders(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(file(name));
    }
  }

  List<String> existing(String... names) {
    return Stream.of(names).filter(name -> Files.exists(file(name))).toList();
  }
}
