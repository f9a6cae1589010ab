package dev.iagent.cell;

import dev.iagent.agent.Person;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import dev.iagent.session.Session;
import dev.iagent.util.Cancellation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A kernel without its sockets. */
final class Notebook implements AutoCloseable {
  private final CellRunner runner;

  Notebook(Path folder, Map<String, String> environment, String name) {
    var named = new HashMap<>(environment);
    named.put("JPY_SESSION_NAME", name);
    runner = new CellRunner(new Session(folder, named));
  }

  String run(String code) {
    return run(code, null);
  }

  /** Returns the text that the cell shows. */
  String run(String code, @Nullable String id) {
    var screen = new Shown();
    runner.run(new Cell(code, id, List.of()), screen, Person.NOBODY, new Cancellation());
    return screen.text.toString();
  }

  @Override
  public void close() {
    runner.close();
  }

  private static final class Shown implements Screen, Screen.Live {
    private final StringBuilder text = new StringBuilder();

    @Override
    public synchronized void show(Output output) {
      text.append(output.text()).append('\n');
    }

    @Override
    public Live open(Output first) {
      return this;
    }

    @Override
    public void update(Output output) {}

    @Override
    public void close(Output last) {
      show(last);
    }
  }
}
