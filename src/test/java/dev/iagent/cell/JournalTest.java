package dev.iagent.cell;

import static dev.iagent.agent.ScriptedModel.calls;
import static dev.iagent.agent.ScriptedModel.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Request;
import dev.iagent.agent.ScriptedModel;
import dev.iagent.agent.Span;
import dev.iagent.cell.render.Trace;
import dev.iagent.cell.render.Viewer;
import dev.iagent.conversation.Journal;
import dev.iagent.util.Language;
import dev.iagent.util.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A saved run is drawn again just as it was drawn live. */
class JournalTest {
  private static final String KEY = "sk-journal-0123456789";
  private static final Path SAMPLE = Path.of("src/test/resources/formats/journal-1.jsonl");

  private final ScriptedModel model = new ScriptedModel();
  private Notebook notebook;
  @TempDir Path folder;
  @TempDir Path home;

  @BeforeEach
  void open() throws IOException {
    var environment = new HashMap<>(model.serve(home));
    environment.put("MY_API_KEY", KEY);
    notebook = new Notebook(folder, environment);
  }

  @AfterEach
  void close() {
    notebook.close();
    model.close();
  }

  private List<Path> journals() throws IOException {
    Journal.awaitAll();
    Path runs = home.resolve(".iagent/runs");
    try (Stream<Path> files = Files.exists(runs) ? Files.list(runs) : Stream.empty()) {
      return files.toList();
    }
  }

  private static Ran redrawn(Path journal) {
    var screen = new Ran();
    try (var trace = new Trace(screen, new Viewer(new Secrets(), () -> Language.EN))) {
      Journal.read(journal, "j", trace);
    }
    return screen;
  }

  private Path assertRedrawnAs(Ran live) throws IOException {
    assertThat(journals()).hasSize(1);
    assertThat(redrawn(journals().get(0)).html()).isEqualTo(live.html());
    return journals().get(0);
  }

  @Test
  void aTaskWithAHelperAndFiles() throws IOException {
    notebook.ok("%agent --define ann --tools calculator You add.");
    model.will(
        calls(
            "ann",
            "{'task': 'Add'}",
            "todo_write",
            "{'todos': [{'content': 'Pack', 'status': 'pending'}]}"),
        calls("calculator", "{'expression': '1+1'}", "calculator", "{'expression': '1/0'}"),
        says("2"),
        calls("write_file", "{'path': '和.md', 'content': '# 二'}"),
        says("**Two.**"));

    Ran live = notebook.ok("%agent --tools ann,todo_write,write_file Ask ann");

    assertThat(live.text()).contains("ann  2 steps", "☐ Pack", "和.md", "✓ Done");
    assertRedrawnAs(live);
  }

  @Test
  void aTeamWhoseMembersOverlap() throws IOException {
    Stream.of("ann", "bob", "cy")
        .forEach(name -> notebook.ok("%agent --define " + name + " You write."));

    Ran live = notebook.ok("%%team parallel ann bob cy\nWrite");

    assertThat(live.count("1 step · scripted")).isEqualTo(3);
    assertRedrawnAs(live);
  }

  @Test
  void aChangeThatWasApproved() throws IOException {
    notebook.ok("%config approval=always");
    model.will(calls("write_file", "{'path': 'a.txt', 'content': 'Spring'}"));

    Ran live = notebook.answering("Write", "y");

    assertThat(live.text())
        .containsSubsequence("[proposed]", "Spring", "▸ write_file", "[created]");
    assertThat(redrawn(journals().get(0)).text())
        .containsSubsequence("[proposed]", "Spring", "`y`", "▸ write_file", "[created]");
  }

  @Test
  void eachComparedRunHasItsOwn() throws IOException {
    Stream.of("ann", "bob").forEach(name -> notebook.ok("%agent --define " + name + " You write."));

    notebook.ok("%%compare ann bob\nWrite");

    assertThat(journals().stream().map(file -> redrawn(file).text().split(" ", 2)[0]))
        .containsExactlyInAnyOrder("ann", "bob");
  }

  @Test
  void aRequestMayBeHeardOfBeforeTheOneThatItFollows() {
    var root = new Span();
    var request = new Request("", List.of(new Message.User("A"), new Message.User("B")), List.of());
    List<Span.Entry> starts =
        Stream.generate(() -> root.add(new Event.RequestStarted(1, 1, 0, request), Instant.EPOCH))
            .limit(2)
            .toList();
    Path file = folder.resolve("j/j.jsonl");
    try (var journal = new Journal(() -> file, new Secrets())) {
      journal.onEvent(
          root.add(new Event.Header("", new Event.Source("m", "", null), null), Instant.EPOCH));
      journal.onEvent(starts.get(1));
      journal.onEvent(starts.get(0));
    }

    List<Span> read = new ArrayList<>();
    Journal.read(file, "j", entry -> read.add(entry.span()));

    assertThat(read.subList(1, 3)).extracting(Span::request).containsExactly(request, request);
  }

  @Test
  void aCallsNoticeStandsBelowTheAnswerThatLedToIt() throws IOException {
    model.will(calls("calculator", "{'expression': '1+1'}"));

    Ran live = notebook.answering("%agent --step Add", "edit expression=2+2");

    assertThat(live.text()).contains("Run with your arguments");
    assertThat(redrawn(journals().get(0)).text())
        .containsSubsequence("Next: calculator", "Run with your arguments");
  }

  @Test
  void aTaskThatFails() throws IOException {
    model.will(calls("calculator", "{'expression': '1+1'}")).otherwise(texts -> null);

    Ran live = notebook.attempt("Add", null, null);

    assertThat(live.text()).contains("✕ Stopped");
    assertRedrawnAs(live);
  }

  @Test
  void aLoopInCodeKeepsEachMessageOnce() throws IOException {
    Ran live =
        notebook.ok(
            """
        %%python
        from iagent import llm
        messages = []
        for n in range(20):
            messages.append({"role": "user", "content": f"Question {n}."})
            messages.append(llm(messages).message)
        """);

    assertThat(live.text()).contains("8 more calls", "20 steps");
    assertThat(assertRedrawnAs(live)).content().containsOnlyOnce("Question 0.");
  }

  @Test
  void aFailureThatCodeCatchesKeepsItsReasonAndItsTime() throws IOException {
    model.otherwise(texts -> null);

    Ran live =
        notebook.ok("%%python\nfrom iagent import llm\ntry: llm('Hi')\nexcept Exception: pass");

    assertThat(live.text()).containsSubsequence("✕ stopped", "401");
    assertRedrawnAs(live);
    assertThat(notebook.ok("%usage").text()).contains("scripted");
  }

  @Test
  void itHoldsNoKeyAndNothingThatCodePrinted() throws IOException {
    model.will(calls("write_file", "{'path': 'a.txt', 'content': '" + KEY + "'}"), says(KEY));

    notebook.ok("%%python\nfrom iagent import agent\nprint('a' + ' diary')\nagent('Go')");

    assertThat(journals().get(0)).content().contains(Secrets.MASK).doesNotContain(KEY, "a diary");
    assertThat(Files.getPosixFilePermissions(journals().get(0)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aCellWithNoRunLeavesNone() throws IOException {
    notebook.ok("%tool calculator expression=1+1");

    assertThat(journals()).isEmpty();
  }

  @Test
  void theFirstOneRemovesOnlyOldJournals() throws IOException {
    Path runs = Files.createDirectories(home.resolve(".iagent/runs"));
    Path old = Files.copy(SAMPLE, runs.resolve("old.jsonl"));
    Path recent = Files.copy(SAMPLE, runs.resolve("recent.jsonl"));
    Path other = Files.writeString(runs.resolve("mine.txt"), "Mine");
    for (Path file : List.of(old, other)) {
      Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofDays(31))));
    }

    notebook.ok("Go");

    assertThat(journals()).hasSize(3).contains(recent, other);
  }

  @Test
  void theSampleOfVersion1HasEachKindOfEventAndIsDrawn() {
    Set<Class<?>> read = new HashSet<>();
    Journal.read(SAMPLE, "j", entry -> read.add(entry.event().getClass()));

    assertThat(Stream.of(Event.class.getDeclaredClasses()))
        .filteredOn(type -> type.isRecord() && Event.class.isAssignableFrom(type))
        .filteredOn(
            type ->
                !Event.Passing.class.isAssignableFrom(type)
                    && !Event.Delta.class.isAssignableFrom(type))
        .allMatch(read::contains);
    assertThat(redrawn(SAMPLE).text())
        .containsSubsequence(
            "writer · scripted @ localhost in /work",
            "Step 1/5",
            "Summarised 2",
            "Trying again in 2 s.",
            "Guard rail",
            "asks first",
            "Allow? `y`",
            "☐ Pack",
            "Half a",
            "poem.txt [edited]",
            "+ 春风",
            "✕ Stopped",
            "1 step · 10 tokens in");
  }

  @Test
  void aTornLastLineIsNamedAndAnyOtherDamageIsAnError() throws IOException {
    String whole = Files.readString(SAMPLE);
    Path torn =
        Files.writeString(folder.resolve("torn.jsonl"), whole.substring(0, whole.length() - 9));
    Path damaged =
        Files.writeString(folder.resolve("bad.jsonl"), whole.replace("\"Replied\"", "\"Odd\""));

    assertThat(Journal.read(torn, "j", entry -> {}).orElseThrow().english()).contains("cut short");
    assertThatThrownBy(() -> Journal.read(damaged, "j", entry -> {}))
        .hasMessageContaining("is damaged. It is no event of a run.");
  }
}
