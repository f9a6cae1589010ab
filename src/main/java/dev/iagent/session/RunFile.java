package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.Span;
import dev.iagent.agent.ToolResult;
import dev.iagent.conversation.Journal;
import dev.iagent.conversation.SavedConversation;
import dev.iagent.model.replay.RecordedRuns;
import dev.iagent.model.replay.Recorder;
import dev.iagent.model.replay.Replay;
import dev.iagent.util.IagentException;
import dev.iagent.util.LineFormat;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The runs in a journal, a recording or a log, as a tree of spans.
 *
 * @param warnings what the file lacks
 */
public record RunFile(Span root, List<Text> warnings) {
  /** {@code name} is the file as the user named it. */
  public static RunFile read(Path file, String name) {
    Journal.awaitAll();
    RunFile read;
    if (Journal.FORMAT.headerOf(file).isPresent()) {
      read = journal(file, name);
    } else if (Recorder.isRecording(file)) {
      Replay replay = Replay.of(file, name, Replay.Mode.OFFLINE);
      read =
          new RunFile(
              RecordedRuns.of(replay),
              replay.warning(),
              Text.of(
                  "A recording keeps no times, only the ends of a long result, and not whether a call failed. A journal has them."));
    } else if (SavedConversation.isOne(file)) {
      var log = SavedConversation.load(file, name);
      read =
          new RunFile(
              log.asSpans(),
              log.warning(),
              Text.of("A log keeps no times, tokens or models. A journal has them."));
    } else {
      throw new IagentException(
          TextFiles.bytes(file, name, LineFormat.MAX_BYTES).length == 0
              ? "{0} is empty."
              : "{0} is not a journal, a recording or a log of iagent's.",
          "Journals are in the folder runs, in iagent's home.",
          name);
    }
    if (read.root.children().findAny().isEmpty()) {
      throw new IagentException("{0} holds no run.", "Choose another file.", name);
    }
    return read;
  }

  private RunFile(Span root, Optional<Text> torn, Text lack) {
    this(root, Stream.concat(torn.stream(), Stream.of(lack)).toList());
  }

  private static RunFile journal(Path file, String name) {
    List<Span.Entry> entries = new ArrayList<>();
    List<Text> warnings = Journal.read(file, name, entries::add).stream().toList();
    if (entries.isEmpty()) {
      return new RunFile(new Span(), warnings);
    }
    // End the spans that a kill left open, or they would seem to have run until now.
    Instant last = entries.stream().map(Span.Entry::time).max(Instant::compareTo).orElseThrow();
    Text why = Text.of("The journal ends here.");
    Span root = entries.get(0).span().path().get(0);
    for (Span open : root.tree().skip(1).filter(span -> span.output().isEmpty()).toList()) {
      open.add(
          open.input() instanceof Event.CallStarted
              ? new Event.CallFinished(ToolResult.failed(Text.of("stopped"), why))
              : new Event.Failed(why),
          last);
    }
    return new RunFile(root, warnings);
  }
}
