package dev.iagent.session;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Message;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.RunReport;
import dev.iagent.agent.ScriptedModel;
import dev.iagent.tool.notes.NoteStore;
import dev.iagent.util.Cancellation;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileTree;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** However a page was come by, running the rest of it leaves what a fresh run would. */
class RewindPropertiesTest {
  enum Action {
    RUN,
    EDIT,
    FAIL,
    DELETE,
    NOTE
  }

  private static final String FAILING = "fail";

  /** A task writes its own file and a shared one, a note that others may save too, and a to-do. */
  private static Message.Assistant work(List<String> texts) {
    String task = texts.get(texts.size() - 1);
    if (!task.startsWith("task")) {
      return task.equals(FAILING) ? null : says("Done.");
    }
    return calls(
        "write_file",
        "{'path': '%s', 'content': 'x'}".formatted(task),
        "write_file",
        "{'path': 'last', 'content': '%s'}".formatted(task),
        "record_note",
        "{'content': 'note %d'}".formatted(Math.floorMod(task.hashCode(), 4)),
        "todo_write",
        "{'todos': ['%s']}".formatted(task));
  }

  @Property(seed = "12", tries = 12, shrinking = ShrinkingMode.OFF)
  void aPageEndsAsItsFreshRunDoes(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    try (var edited = new Page();
        var fresh = new Page()) {
      for (int n = 0; n < 10; n++) {
        edited.act(Action.values()[random.nextInt(5)], random, "task" + n);
      }
      edited.mendAndRunTheRest();
      edited.ownNotes.forEach(note -> fresh.session.workbench().notes().record(note, ""));
      edited.ids.forEach(id -> fresh.run(id, edited.tasks.get(id)));
      assertThat(edited.state()).isEqualTo(fresh.state());
    }
  }

  private static final class Page implements AutoCloseable {
    final List<String> ids = new ArrayList<>();
    final Map<String, String> tasks = new HashMap<>();
    final List<String> ownNotes = new ArrayList<>();
    final Session session;
    private final ScriptedModel model = new ScriptedModel().otherwise(RewindPropertiesTest::work);
    private final Path home = FileTree.temporaryCopy(null, new Cancellation());
    private final RunContext context =
        new RunContext(event -> {}, Person.NOBODY, new Cancellation());
    // The first cell that is still to be run. A reader does not skip past it.
    private int next;

    Page() throws IOException {
      session = new Session(home, model.serve(home));
      session.workbenches().moveToTemporaryFolder(null, context.cancellation());
    }

    void act(Action action, Random random, String newTask) {
      int index = random.nextInt(3) > 0 ? next : random.nextInt(next + 1);
      if (action == Action.NOTE) {
        ownNotes.add(
            session.workbench().notes().record("note " + random.nextInt(4), "").note().content());
      } else if (action == Action.DELETE && index > 0 && index < ids.size()) {
        session.begin(null).dropCells(List.of(ids.remove(index)));
        next = index - 1;
      } else {
        if (index == ids.size()) {
          ids.add(newTask);
        }
        String id = ids.get(index);
        boolean isNew = !tasks.containsKey(id);
        if (isNew || action != Action.RUN) {
          tasks.put(id, action == Action.FAIL ? FAILING : newTask);
        }
        next = run(id, tasks.get(id)) || isNew ? index + 1 : next;
      }
    }

    void mendAndRunTheRest() {
      for (int i = 0; i < ids.size(); i++) {
        String id = ids.get(i);
        if (tasks.replace(id, FAILING, id + "-mended") || i >= next) {
          run(id, tasks.get(id));
          next = i + 1;
        }
      }
    }

    boolean run(String id, String task) {
      CellTransaction cell = session.begin(id);
      RunReport report = session.runner(cell).run(Task.of(AgentDefinition.MAIN, task, 5), context);
      assertThat(report.failure() != null).isEqualTo(task.equals(FAILING));
      if (report.failure() != null) {
        cell.rollBack(context);
      }
      return report.failure() == null;
    }

    List<Object> state() {
      Workbench bench = session.workbench();
      return List.of(
          session.history().turns().stream()
              .filter(turn -> !turn.isSetAside())
              .map(turn -> turn.messages().get(0))
              .toList(),
          bench.workspace().listing().files().stream()
              .map(name -> name + TextFiles.read(bench.workspace().resolve(name), name, 100))
              .toList(),
          bench.notes().find(null, null, 100).stream()
              .map(NoteStore.Note::content)
              .sorted()
              .toList(),
          session
              .tools()
              .runForUser(session.tools().named("todo_read", context), "{}", context)
              .text());
    }

    @Override
    public void close() {
      session.close();
      model.close();
      FileTree.discard(home);
    }
  }
}
