package dev.iagent.agent;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened while a cell ran. {@link RunStarted} and {@link CallStarted} are always
 * followed by their ends, and {@link StepStarted} by {@link Replied} unless the model fails.
 */
public sealed interface Event {
  /** Only asks for something to be shown. Nothing but the screen needs to read these. */
  sealed interface Display extends Event {}

  /**
   * A task begins.
   *
   * @param agent null for the notebook's own agent
   * @param model the model's name; on replay the recorded one's, or "scripted"
   * @param host where its requests go; empty for a preset's own server, and for none
   * @param recording the file being replayed, as the user named it
   * @param sandbox a few words on what confines commands
   * @param toolsLeftOut how many tools the model is not told of, because it is small
   */
  record RunStarted(
      @Nullable String agent,
      String model,
      String host,
      @Nullable String recording,
      Path workspace,
      boolean workspaceIsTemporary,
      Path log,
      String sandbox,
      int toolsLeftOut)
      implements Event {}

  /**
   * What goes with a task besides its words: a short hash of each thing, by the name that a user
   * knows.
   */
  record ContextGiven(Map<String, String> digests) implements Event {}

  /** The model is about to be sent {@code request}. Steps count from 1. */
  record StepStarted(int step, int maxSteps, Request request) implements Event {}

  /** The model is sent this in place of the step's request. */
  record RequestRewritten(Request request) implements Event {}

  /** A guard rail has stepped in. {@code text} says how, in a sentence. */
  record Intervened(String text) implements Event {}

  /** A summary stands, from now on, for the conversation's first {@code covers} messages. */
  record Summarised(int covers, Reply summary) implements Event {}

  /** A person is to reply to this step's request, and so must see it. */
  record ReplyWanted() implements Display {}

  /** The running call waits for the user to say what to do with it. */
  record CallPaused() implements Display {}

  /** The call that waited goes on; {@code edited} is null unless the user changed its arguments. */
  record CallResumed(@Nullable JsonNode edited) implements Display {}

  /** An answer that was asked for as JSON, and fits its schema. */
  record DataShown(JsonNode value) implements Display {}

  /** More of the model's thinking. */
  record ThinkingDelta(String text) implements Event {}

  /** More of the model's text. */
  record TextDelta(String text) implements Event {}

  /** The model has finished. The reply holds all that the deltas did. */
  record Replied(Reply reply, Duration took) implements Event {}

  /** {@code tool} is null if there is no tool of the call's name. */
  record CallStarted(ToolCall call, @Nullable ToolSpec tool) implements Event {}

  /** More of a running tool's output. */
  record CallPrinted(ToolCall call, String text) implements Event {}

  /** A model's call of a tool that can change something has run, with these arguments. */
  record CallRan(ToolCall call, JsonNode arguments, ToolResult result) implements Event {}

  record CallFinished(ToolCall call, ToolResult result, Duration took) implements Event {}

  /**
   * The running call waits for the user's leave.
   *
   * @param reason completes "It …"
   * @param change what it would do to a file, if that is known
   */
  record ApprovalAsked(
      ToolSpec tool, String reason, JsonNode arguments, @Nullable FileChange change)
      implements Display {}

  record TodosShown(ToolCall call, List<Todo> todos) implements Display {}

  /** A sentence that the reader should not miss: a retry, a rewind, a file left untracked. */
  record Notice(String text) implements Display {}

  /**
   * A person, or a recording, has answered a question. Jupyter's own box is left out of an export.
   */
  record Answered(String question, String answer, boolean isRecorded) implements Display {}

  /** Code has had some texts embedded. */
  record Embedded(int texts, String model) implements Display {}

  /** A quiet word on what code did, such as defining a tool. */
  record Remark(String text) implements Display {}

  /**
   * What the user's code shows, with no key in it.
   *
   * @param kind the type of one of Jupyter's output messages, or "payload"
   */
  record CodeOutput(String kind, JsonNode content) implements Display {}

  /** News of slow work, such as a download. Each replaces the one before, until it is over. */
  record Progress(String text, boolean over) implements Display {}

  record TeamAnswered(String answer) implements Display {}

  record FilesChanged(List<FileChange> changes) implements Event {}

  /**
   * A task is over.
   *
   * @param answered false if an error, a limit or an interrupt ended it
   */
  record RunEnded(boolean answered, Totals totals, Duration took) implements Event {}

  /** An item of the agent's to-do list. */
  public record Todo(String content, Status status) {
    public enum Status {
      PENDING,
      IN_PROGRESS,
      COMPLETED
    }
  }
}
