package dev.iagent.agent;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Something that happens to a span: it starts, grows, gets a note, or ends. */
public sealed interface Event {
  /** Begins a span, and is its input. */
  sealed interface Started extends Event {}

  /** More of a span's output. Its end holds all of it again. */
  sealed interface Delta extends Event {
    String text();
  }

  /** Something worth knowing about a span, which keeps its place among the spans inside it. */
  sealed interface Note extends Event {}

  /** A note for the screen alone. No span keeps it. */
  sealed interface Passing extends Note {}

  /** Ends a span, and is its output. */
  sealed interface Ended extends Event {}

  /** What a run is made for. */
  enum Purpose {
    /** The root of a tree: all that a cell, or a program, does. */
    CELL,
    /** All that a cell's code, or a check, asks for. */
    CODE,
    TASK,
    /** One request that is sent just as it is, such as an llm call. */
    REQUEST
  }

  /** {@code title} is what to call it inside another run; empty if its agent's name will do. */
  record RunStarted(Purpose purpose, Text title) implements Started {}

  /**
   * The model is about to be asked. Steps count from 1.
   *
   * @param maxSteps 0 if it is not known
   * @param kept how many messages the request shares with the one that it follows
   * @param news the request without those. It is emitted whole, and its span takes them out
   */
  record RequestStarted(int step, int maxSteps, int kept, Request news) implements Started {}

  /**
   * A tool is about to run.
   *
   * @param tool null if there is no tool of the call's name
   * @param place where the call stands in the model's reply, from 1; 0 if no reply has it
   */
  record CallStarted(ToolCall call, @Nullable ToolSpec tool, int place) implements Started {}

  record ThinkingDelta(String text) implements Delta {}

  record TextDelta(String text) implements Delta {}

  record CallPrinted(String text) implements Delta {}

  record RunEnded(String answer) implements Ended {}

  record Replied(Reply reply) implements Ended {}

  record CallFinished(ToolResult result) implements Ended {}

  /** An error, a limit or an interrupt has ended a run or a request. */
  record Failed(Text why) implements Ended {}

  /**
   * Who does a run, and where. A run that is refused gets no header.
   *
   * @param agent empty for the notebook's own
   * @param place null for a bare request, which has no workspace
   */
  record Header(String agent, Source source, @Nullable Place place) implements Note {}

  /**
   * Who answers a run's first request.
   *
   * @param model on replay the recorded one, or "scripted"
   * @param host where its requests go; empty for a preset's own server, and for none
   * @param recording the file being played, as the user named it; null if the run starts live
   */
  record Source(String model, String host, @Nullable String recording) {}

  /**
   * Where a task works.
   *
   * @param sandbox a few words on what confines commands
   * @param toolsLeftOut how many tools the model is not told of, because it is small
   */
  record Place(Path workspace, boolean isTemporary, Path log, Text sandbox, int toolsLeftOut) {}

  /** The run is a fork of the run with this number in its kernel, and starts at that step. */
  record Forked(int run, int step, List<Change> changes) implements Note {
    /** Whether the user gave a result for the step before its first, as with --result. */
    public boolean followsResult() {
      return changes.stream().anyMatch(change -> change.place() > 0 && change.step() == step - 1);
    }
  }

  /** A fork's result for the call at a place in a step, or with a place of 0 a hint before it. */
  record Change(int step, int place, String text) {}

  /** The request's place among all requests, as {@code --live-from} counts them. */
  record Numbered(int number) implements Note {}

  /** The next {@code spans} spans run in parallel, even if their times do not overlap. */
  record Together(int spans) implements Note {}

  /** A short hash of each thing that goes with a task, by the name that a user knows. */
  record ContextGiven(Map<String, String> digests) implements Note {}

  /** The model is sent this in place of the step's request. */
  record RequestRewritten(Request request) implements Note {}

  /** A guard rail has stepped in. {@code text} says how, in a sentence. */
  record Intervened(Text text) implements Note {}

  /** A summary stands, from now on, for the conversation's first {@code covers} messages. */
  record Summarised(int covers, Reply summary) implements Note {}

  /** A person is to reply to this request, and so must see it. */
  record ReplyWanted() implements Note {}

  /** The call waits for the user to say what to do with it. */
  record CallPaused() implements Note {}

  /**
   * The call waits for the user's approval.
   *
   * @param reason completes "It …"
   * @param change what it would do to a file, if that is known
   */
  record ApprovalAsked(ToolSpec tool, Text reason, JsonNode arguments, @Nullable FileChange change)
      implements Note {}

  /** The call that waited goes on; {@code edited} is null unless the user changed its arguments. */
  record CallResumed(@Nullable JsonNode edited) implements Note {}

  /** A model's call of a tool that can change something has run, with these arguments. */
  record CallRan(ToolCall call, JsonNode arguments, ToolResult result) implements Note {}

  record TodosShown(List<Todo> todos) implements Note {}

  /** A sentence that the reader should not miss: a retry, a rewind, a file left untracked. */
  record Notice(Text text) implements Note {}

  /** A minor remark on what code did, such as defining a tool. */
  record Remark(Text text) implements Note {}

  /**
   * A person, or a recording, has answered a question. Jupyter's own box is left out of an export.
   */
  record Answered(Text question, String answer, boolean isRecorded) implements Note {}

  /** Some texts have just been embedded. A local model counts no tokens. */
  record Embedded(int texts, String model, long tokens, long millis, boolean isReplayed)
      implements Note {}

  /** An answer that was asked for as JSON, and fits its schema. */
  record DataShown(JsonNode value) implements Note {}

  record TeamAnswered(String answer) implements Note {}

  record FilesChanged(List<FileChange> changes) implements Note {}

  /**
   * What the user's code shows, with no key in it.
   *
   * @param kind the type of one of Jupyter's output messages, or "payload"
   */
  record CodeOutput(String kind, JsonNode content) implements Passing {}

  /** News of slow work, such as a download. Each replaces the one before, until it is over. */
  record Progress(Text text, boolean over) implements Passing {}

  /** An item of the agent's to-do list. */
  record Todo(String content, Status status) {
    public enum Status {
      PENDING,
      IN_PROGRESS,
      COMPLETED
    }
  }
}
