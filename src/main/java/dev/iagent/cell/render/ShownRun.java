package dev.iagent.cell.render;

import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Span;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A run to draw again, or all the runs of a file.
 *
 * @param earlier the requests and calls that a fork has taken over, where those are known
 */
public record ShownRun(Text name, Span span, List<Span> earlier) {
  private static final int GIST = 200;

  /** The run itself, if it is all that a file holds. */
  Span main() {
    List<Span> runs = span.children().limit(2).toList();
    return span.isFor(Event.Purpose.CELL) && runs.size() == 1 ? runs.get(0) : span;
  }

  Optional<Event.Forked> fork() {
    return main().notes(Event.Forked.class).findFirst();
  }

  /** A recording's replies come at once, so then the times say nothing, and differ at each run. */
  public boolean isTimed() {
    return span.tree()
        .anyMatch(each -> each.input() instanceof Event.RequestStarted && isLive(each));
  }

  private static boolean isLive(Span request) {
    return request
        .reply()
        .map(reply -> !reply.origin().isReplayed())
        .orElseGet(
            () ->
                request
                    .parent()
                    .orElseThrow()
                    .notes(Event.Header.class)
                    .allMatch(header -> header.source().recording() == null));
  }

  /** Masks keys, and replaces paths. */
  UnaryOperator<String> cleaning(Viewer viewer) {
    UnaryOperator<String> withoutPaths = withoutPaths();
    return text -> withoutPaths.apply(viewer.mask(text));
  }

  /** Replaces the paths of its workspaces, since each fork has another. */
  UnaryOperator<String> withoutPaths() {
    return withoutPaths(
        Stream.concat(earlier.stream().flatMap(each -> each.parent().stream()), span.tree()));
  }

  /** The same for the workspaces of some runs. */
  public static UnaryOperator<String> withoutPaths(Stream<Span> runs) {
    List<Path> folders =
        runs.distinct()
            .flatMap(each -> each.notes(Event.Header.class))
            .flatMap(header -> Stream.ofNullable(header.place()))
            .map(Event.Place::workspace)
            .distinct()
            .toList();
    return text ->
        folders.stream()
            .reduce(
                text,
                (said, folder) -> Texts.relocate(said, folder, "[workspace]"),
                String::concat);
  }

  /** The answer, or why there is none, on one line; empty for a file of several runs. */
  public String outcome(Viewer viewer) {
    Event end = main().output().orElse(null);
    if (end instanceof Event.RunEnded done) {
      return done.answer().isBlank()
          ? viewer.say("✓ Done")
          : "✓ " + Markdown.gist(viewer.mask(done.answer()), GIST);
    } else if (end instanceof Event.Failed failed) {
      return failed.why().isEmpty()
          ? viewer.say("✕ Stopped")
          : "✕ " + Plain.oneLine(viewer.say(failed.why()), GIST);
    }
    return main().isFor(Event.Purpose.CELL) ? "" : viewer.say("working…");
  }

  /** Where a fork began, and what was put in; empty for any other run. */
  public Text origin() {
    return fork()
        .map(
            fork ->
                Text.join(
                    " · ",
                    Stream.concat(
                            Stream.of(
                                Text.of("fork of run {0} {1}", fork.run(), Asides.start(fork))),
                            fork.changes().stream()
                                .map(
                                    change ->
                                        Text.of(change.place() == 0 ? "your hint" : "your result"))
                                .distinct())
                        .toList()))
        .orElse(Text.NONE);
  }

  /** Who played the model, in each of its outermost runs. */
  public String models(Viewer viewer) {
    return span.tree()
        .filter(run -> !run.isNested())
        .flatMap(run -> RunFrame.player(run).stream())
        .map(viewer::say)
        .distinct()
        .collect(Collectors.joining(", "));
  }

  /** The last words of the user's in a run's first request; empty if it made none. */
  public static String asked(Span run) {
    return run.asked().map(Message.User::prompt).orElse("");
  }

  /** That of a request, or of a run of one, for {@code --live-from}; empty if it got none. */
  static Text number(Span request) {
    return request
        .tree()
        .flatMap(each -> each.notes(Event.Numbered.class))
        .findFirst()
        .map(numbered -> Text.of("request {0}", numbered.number()))
        .orElse(Text.NONE);
  }

  /** A span's children, in groups that ran side by side, and in the same order at every run. */
  static List<List<Span>> batches(Span parent) {
    List<List<Span>> batches = new ArrayList<>();
    int room = 0;
    for (Span.Entry entry : parent.entries()) {
      if (entry.event() instanceof Event.Together together) {
        batches.add(new ArrayList<>());
        room = together.spans();
      } else if (entry.event() instanceof Event.Started) {
        if (room-- <= 0) {
          batches.add(new ArrayList<>());
        }
        batches.get(batches.size() - 1).add(entry.span());
      }
    }
    Comparator<Span> byPlace =
        Comparator.comparingInt(
            span -> span.input() instanceof Event.CallStarted call ? call.place() : 0);
    batches.forEach(
        batch ->
            batch.sort(
                byPlace.thenComparing(
                    span ->
                        span.input() instanceof Event.RunStarted run
                            ? run.title().english()
                            : "")));
    return batches;
  }
}
