package dev.iagent.cell;

import dev.iagent.agent.Person;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import dev.iagent.grammar.PlainCells;
import dev.iagent.session.Session;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Threads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A kernel without its sockets. */
final class Notebook implements AutoCloseable {
  final CellRunner runner;
  private final List<Ran> sent = new ArrayList<>();
  private int count;

  Notebook(Path folder, Map<String, String> environment, String name) {
    this(folder, named(environment, name));
  }

  Notebook(Path folder, Map<String, String> environment) {
    this(folder, environment, PlainCells.TASKS);
  }

  Notebook(Path folder, Map<String, String> environment, PlainCells plainCells) {
    runner = new CellRunner(new Session(folder, environment, plainCells));
  }

  private static Map<String, String> named(Map<String, String> environment, String name) {
    var named = new HashMap<>(environment);
    named.put("JPY_SESSION_NAME", name);
    return named;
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

  /** Runs a cell that must succeed, with nobody to ask. */
  Ran ok(String code) {
    return ok(code, null);
  }

  Ran ok(String code, @Nullable String id) {
    return attempt(code, id, null).ok();
  }

  /** Runs a cell that must fail, and gives the cause and the remedy. */
  String error(String code) {
    return error(code, null);
  }

  String error(String code, @Nullable String id) {
    return attempt(code, id, null).error();
  }

  /** Runs a cell that must succeed, with somebody there to answer its questions in turn. */
  Ran answering(String code, String... answers) {
    return attempt(code, null, List.of(answers)).ok();
  }

  /** Runs a cell to any end. With null for the answers, there is nobody to ask. */
  Ran attempt(String code, @Nullable String id, @Nullable List<String> answers) {
    var ran = new Ran();
    work(code, id, answers, ran).run();
    return ran;
  }

  /** Starts a cell and returns at once. Somebody is there, who leaves any question open. */
  Ran send(String code) {
    var ran = new Ran();
    sent.add(ran);
    Threads.start("cell", work(code, null, List.of(), ran));
    return ran;
  }

  private Runnable work(String code, @Nullable String id, @Nullable List<String> answers, Ran ran) {
    var cell = new Cell(code, id, List.of(), ++count, /* isHidden= */ false, "");
    Person person = answers == null ? Person.NOBODY : ran.person(answers);
    return () -> ran.watch(() -> runner.run(cell, ran, person, ran.cancellation));
  }

  @Override
  public void close() {
    sent.forEach(ran -> ran.interrupt().ended());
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
