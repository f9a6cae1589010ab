package dev.iagent.tool.interpreters.jshell;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jshell.Snippet;
import jdk.jshell.SourceCodeAnalysis.SnippetWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Words an exception in terms of the cells' lines. JShell would name a snippet's newest source, and
 * a tool or a lambda may still run an older one.
 */
final class StackTraces {
  private static final int MAX_CELL_FRAMES = 10;
  private static final int MAX_LIBRARY_FRAMES = 5;
  private static final int MAX_CAUSES = 10;
  private static final Pattern SNIPPET_CLASS = Pattern.compile("REPL\\.\\$JShell\\$\\w+");
  private static final Pattern WORD = Pattern.compile("(?U)\\w+");
  private static final Pattern PLUMBING =
      Pattern.compile("(jdk\\.(internal|jshell)|java\\.lang\\.(reflect|invoke))\\..*");

  /** A snippet, inside the class that JShell made for it. */
  private record Compiled(SnippetWrapper wrapper, Place start) {
    Optional<Place> placeOf(int line) {
      List<String> lines = wrapper.wrapped().lines().limit(line).toList();
      int end = lines.stream().mapToInt(text -> text.length() + 1).sum() - 1;
      int last = wrapper.source().stripTrailing().length();
      Place place = start.plus(Math.min(wrapper.wrappedToSourcePosition(end), last));
      // Overloads share a class, so the line may be another snippet's.
      boolean isOurs =
          wrapper.kind() != Snippet.Kind.METHOD
              || WORD.matcher(lines.get(lines.size() - 1))
                  .results()
                  .allMatch(word -> place.line().contains(word.group()));
      return isOurs ? Optional.of(place) : Optional.empty();
    }
  }

  private final Map<String, List<Compiled>> classes = new ConcurrentHashMap<>();

  /** Takes note of a snippet that has just been compiled. */
  void add(SnippetWrapper wrapper, Place start) {
    classes
        .computeIfAbsent(wrapper.fullClassName(), any -> new CopyOnWriteArrayList<>())
        .add(0, new Compiled(wrapper, start));
  }

  Failure failure(Throwable thrown) {
    var report = new StringJoiner("\nCaused by ");
    Throwable outer = null;
    for (Throwable each :
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).toList()) {
      report.add(describe(each, outer));
      outer = each;
    }
    return new Failure(thrown.getClass().getSimpleName(), message(thrown), report.toString());
  }

  /** As Java itself reports a thread that has failed. */
  void print(Thread thread, Throwable thrown) {
    // An interrupt ends threads in this way.
    if (!thrown.getClass().getName().equals("java.lang.ThreadDeath")) {
      System.err.println(
          "Exception in thread \"" + thread.getName() + "\" " + failure(thrown).getMessage());
    }
  }

  /** Of a cause, it leaves out what the {@code outer} exception has said. */
  private String describe(Throwable thrown, @Nullable Throwable outer) {
    boolean isSaid =
        message(thrown).isEmpty() || (outer != null && message(outer).contains(message(thrown)));
    List<String> frames = inLibraries(thrown);
    if (outer == null || !inCells(thrown).equals(inCells(outer))) {
      frames.addAll(inCells(thrown));
    }
    return thrown.getClass().getName().replaceFirst("^(REPL|dev\\.iagent)\\..*\\$", "")
        + (isSaid ? "" : ": " + message(thrown))
        + frames.stream().map(frame -> "\n  at " + frame).collect(Collectors.joining());
  }

  /** The innermost frames, unless it was our code that called them. */
  private static List<String> inLibraries(Throwable thrown) {
    var frames = new ArrayList<String>();
    for (StackTraceElement frame : thrown.getStackTrace()) {
      String name = frame.getClassName();
      if (SNIPPET_CLASS.matcher(name).lookingAt()) {
        break;
      } else if (name.startsWith(Notebook.class.getName())) {
        frames.clear();
      } else if (!PLUMBING.matcher(name).matches() && frames.size() < MAX_LIBRARY_FRAMES) {
        frames.add(frame.toString());
      }
    }
    return frames;
  }

  private List<String> inCells(Throwable thrown) {
    // JShell runs the initializer of a var in a second method, under the first.
    boolean hasInitializer =
        Stream.of(thrown.getStackTrace())
            .anyMatch(frame -> frame.getMethodName().equals("do_it$Aux"));
    return Stream.of(thrown.getStackTrace())
        .filter(frame -> !(hasInitializer && frame.getMethodName().equals("do_it$")))
        .flatMap(frame -> placeOf(frame).stream())
        .limit(MAX_CELL_FRAMES)
        .map(Place::describe)
        .toList();
  }

  private static String message(Throwable thrown) {
    return Objects.toString(thrown.getMessage(), "").replaceAll(SNIPPET_CLASS + "[$.]", "");
  }

  private Optional<Place> placeOf(StackTraceElement frame) {
    Matcher name = SNIPPET_CLASS.matcher(frame.getClassName());
    return name.lookingAt() && frame.getLineNumber() > 0
        ? classes.getOrDefault(name.group(), List.of()).stream()
            .flatMap(compiled -> compiled.placeOf(frame.getLineNumber()).stream())
            .findFirst()
        : Optional.empty();
  }
}
