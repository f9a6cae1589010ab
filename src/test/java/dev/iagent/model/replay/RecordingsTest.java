package dev.iagent.model.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.Request;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Usage;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests from code, written to a file and played from it, with no notebook. */
class RecordingsTest {
  private final List<Text> notices = new ArrayList<>();
  private final Recordings recordings = new Recordings();
  private Path file;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("r.jsonl");
  }

  @Test
  void aFirstFailureIsKeptWhenAnOlderFileIsReplaced() throws IOException {
    recordings.recordWith(new NewRecording("r", file, new Secrets()));
    ask("Old");
    String older = Files.readString(file);

    recordings.recordWith(new NewRecording("r", file, new Secrets()));
    assertThatThrownBy(() -> ask("Be rude")).hasMessage("Too rude.");
    assertThat(file).hasContent(older);
    assertThat(notices).singleElement().asString().contains("keeps what it had");
    ask("New");

    recordings.recordWith(null);
    recordings.play(Replay.of(file, "r", Replay.Mode.EXACT));
    assertThatThrownBy(() -> ask("Be rude")).isInstanceOf(RecordedFailure.class);
    assertThat(ask("New").origin()).isEqualTo(Reply.Origin.REPLAYED);
    assertThat(file).content().doesNotContain("Old");
  }

  @Test
  void anEmbeddingIsAddedOnce() throws IOException {
    for (int run = 0; run < 2; run++) {
      recordings.addTo(file, "r", new Secrets());
      recordings.keepEmbeddings("m", Map.of("Hi", new float[] {1}));
    }
    assertThat(Files.readAllLines(file)).filteredOn(line -> line.contains("vector")).hasSize(1);
  }

  @Test
  void aChangeInAToolOfAnAddedRequestIsShown() {
    recordings.addTo(file, "r", new Secrets());
    ask("Hi", ToolSpec.named("price", "A price.").build());

    recordings.play(Replay.of(file, "r", Replay.Mode.EXACT));
    assertThatThrownBy(() -> ask("Hi", ToolSpec.named("price", "A cost.").build()))
        .hasMessageContainingAll("the tool price differs", "A price.", "A cost.");
  }

  @Test
  void nothingIsForgottenWhenADamagedFileTakesThePlaceOfOneBeingAddedTo() throws IOException {
    recordings.addTo(file, "r", new Secrets());
    ask("Hi");
    Files.writeString(file, Recording.FORMAT.header() + "\noops\n{}\n");

    assertThat(ask("Hi").origin()).isEqualTo(Reply.Origin.REPLAYED);
  }

  private Reply ask(String prompt, ToolSpec... tools) {
    var request = new Request("", List.of(new Message.User(prompt)), List.of(tools));
    var task = TaskIdentity.ofRequest(request, Json.object(), "", "cell", file.getParent());
    var context = new RunContext(this::hear, Person.NOBODY, new Cancellation());
    Recordings.ForTask recorded =
        recordings.open(() -> new RequestDigest(task, "", ""), false, () -> true, context);
    Model live = (sent, events, cancellation) -> reply(prompt);
    try {
      return recorded
          .recording(recorded.replaying(live, summary -> {}))
          .step(1, 1, request, recorded.context());
    } finally {
      recordings.recorder().ifPresent(recorder -> recorder.end(context, false));
    }
  }

  private static Reply reply(String prompt) {
    if (prompt.contains("rude")) {
      throw new IagentException(Text.verbatim("Too rude."), Text.NONE);
    }
    var said = new Message.Assistant("OK", "", List.of(), null);
    return new Reply(said, Usage.NONE, false, "m", Reply.Origin.LIVE);
  }

  private void hear(Span.Entry entry) {
    if (entry.event() instanceof Event.Notice notice) {
      notices.add(notice.text());
    }
  }
}
