package dev.iagent.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.core.Event;
import dev.iagent.core.IagentException;
import dev.iagent.core.Json;
import dev.iagent.core.Person;
import dev.iagent.core.Reply;
import dev.iagent.core.RunContext;
import dev.iagent.core.Secrets;
import dev.iagent.workspace.LineFile;
import dev.iagent.workspace.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the model's replies to a file as they come. An older file stays until the first does. */
public final class Recorder {
  private final String name;
  private final LineFile file;
  private final List<RecordedTurn> turns = new ArrayList<>();
  private final Map<Cue.InCell, Integer> latestTakes = new HashMap<>();

  /**
   * Prepares to record.
   *
   * @param name the file, as the user named it
   */
  public Recorder(String name, Path path, Secrets secrets) {
    this.name = name;
    this.file = new LineFile(path, Recording.FORMAT.header(), secrets);
  }

  /** Whether a file that exists is empty or a recording, and so no loss to record over. */
  public static boolean mayReplace(Path path) {
    try {
      return Recording.FORMAT.mayReplace(TextFiles.start(path));
    } catch (IOException e) {
      return false;
    }
  }

  public String name() {
    return name;
  }

  public Path path() {
    return file.path();
  }

  /** The context in which to run a task, so that its replies and the user's answers are kept. */
  public RunContext take(Cue cue, RunContext cell) {
    var take = new Take(cue, cell.person());
    return cell.with(take).watchedBy(take.places).watchedBy(take);
  }

  private final class Take implements Consumer<Event>, Person {
    private final Person person;
    private final Cue cue;
    private final Portable portable;
    private final List<JsonNode> summaries = new ArrayList<>();
    private final List<String> interventions = new ArrayList<>();
    private @Nullable RecordedTurn turn;
    private final CallPlaces places = new CallPlaces();

    Take(Cue cue, Person person) {
      this.person = person;
      this.cue = cue;
      this.portable = new Portable(cue.workspace());
    }

    @Override
    public void accept(Event event) {
      synchronized (Recorder.this) {
        if (event instanceof Event.Replied replied) {
          addReply(replied.reply());
        } else if (event instanceof Event.Summarised summarised) {
          summaries.add(summaryOf(summarised));
        } else if (event instanceof Event.Intervened rail) {
          interventions.add(portable.text(rail.text()));
        } else if (event instanceof Event.CallFinished finished
            && turn != null
            && places.of(finished.call()) > 0) {
          write(
              line("result", turn)
                  .put("call", places.of(finished.call()))
                  .put("text", portable.result(finished.result())));
        }
      }
    }

    @Override
    public boolean isPresent() {
      return person.isPresent();
    }

    @Override
    public String ask(String prompt, Echo echo) {
      String answer = person.ask(prompt, echo);
      if (turn != null && echo == Echo.SHOWN) {
        write(line("answer", turn).put("call", places.latest()).put("text", portable.text(answer)));
      }
      return answer;
    }

    private void addReply(Reply reply) {
      if (turn == null) {
        turn = new RecordedTurn(turns.size() + 1, cue.key());
        write(taskLine(turn, cue.cellId()), replyLine(turn, reply));
        turns.add(turn);
      } else {
        write(replyLine(turn, reply));
      }
      turn.addReply(portable.replyLine(reply.message()));
    }

    private JsonNode summaryOf(Event.Summarised summarised) {
      Reply summary = summarised.summary();
      return Json.object()
          .put("covers", summarised.covers())
          .put("model", summary.model())
          .put("text", portable.text(summary.message().text()))
          .set("usage", UsageJson.write(summary.usage()));
    }

    private ObjectNode replyLine(RecordedTurn of, Reply reply) {
      String model = reply.model().equals(Reply.HUMAN) ? Reply.SCRIPTED : reply.model();
      ObjectNode line = line("reply", of).put("model", model);
      if (!summaries.isEmpty()) {
        line.putArray("summaries").addAll(summaries);
        summaries.clear();
      }
      interventions.forEach(text -> line.withArrayProperty("guard_rails").add(text));
      interventions.clear();
      putUnlessEmpty(line, "thinking", portable.text(reply.message().thinking()));
      line.setAll(portable.replyLine(reply.message()));
      if (reply.cutShort()) {
        line.put("cut_short", true);
      }
      return line.set("usage", UsageJson.write(reply.usage()));
    }
  }

  private ObjectNode taskLine(RecordedTurn turn, @Nullable String cellId) {
    Cue.Key key = turn.key();
    ObjectNode line = line("task", turn);
    if (!key.past().isEmpty()) {
      // The past is spelt out only if it is not all in this file, as when recording began late.
      turns.stream()
          .filter(earlier -> earlier.script().equals(key.past()))
          .reduce((first, last) -> last)
          .ifPresentOrElse(
              earlier -> line.put("after", earlier.number()),
              () -> line.putArray("past").addAll(key.past()));
    }
    // An author runs a cell again to get a better reply, so the last take is the one to play.
    Integer earlierTake =
        cellId == null ? null : latestTakes.put(new Cue.InCell(cellId, key), turn.number());
    if (earlierTake != null) {
      line.put("replaces", earlierTake);
    }
    putUnlessEmpty(line, "agent", key.agent());
    putUnlessEmpty(line, "instructions", key.instructions());
    return line.put("prompt", key.prompt());
  }

  private static ObjectNode line(String type, RecordedTurn turn) {
    return Json.object().put("type", type).put("turn", turn.number());
  }

  private static void putUnlessEmpty(ObjectNode line, String field, String value) {
    if (!value.isEmpty()) {
      line.put(field, value);
    }
  }

  private void write(JsonNode... lines) {
    try {
      file.append(lines);
    } catch (IOException e) {
      throw IagentException.couldNot("write the recording " + name, e);
    }
  }
}
