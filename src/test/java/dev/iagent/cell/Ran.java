package dev.iagent.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.iagent.agent.Person;
import dev.iagent.cell.render.Output;
import dev.iagent.cell.render.Screen;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run of a cell as JupyterLab shows it, so far: each output in its place and latest form. */
final class Ran implements Screen {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  final Cancellation cancellation = new Cancellation();
  private final List<Output> outputs = new ArrayList<>();
  private final List<String> prompts = new CopyOnWriteArrayList<>();
  private final List<Integer> outputsAbovePrompt = new CopyOnWriteArrayList<>();
  private final CompletableFuture<@Nullable IagentException> failure = new CompletableFuture<>();

  static void waitUntil(Callable<Boolean> condition) {
    await()
        .dontCatchUncaughtExceptions()
        .pollInterval(Duration.ofMillis(2))
        .atMost(PATIENCE)
        .until(condition);
  }

  void watch(Runnable cell) {
    try {
      cell.run();
      failure.complete(null);
    } catch (IagentException e) {
      failure.complete(e);
    } catch (RuntimeException | Error e) {
      failure.completeExceptionally(e);
    }
  }

  /** Somebody who gives these answers in turn, and leaves any further question open. */
  Person person(List<String> answers) {
    return new Person() {
      @Override
      public boolean isPresent() {
        return true;
      }

      @Override
      public synchronized String ask(Text prompt, Echo echo) {
        cancellation.throwIfCancelled();
        outputsAbovePrompt.add(outputs().size());
        prompts.add(prompt.english());
        if (prompts.size() > answers.size()) {
          cancellation.sleep(PATIENCE);
          throw new AssertionError("Nobody answered: " + prompt);
        }
        return answers.get(prompts.size() - 1);
      }
    };
  }

  Ran until(Predicate<Ran> condition) {
    waitUntil(() -> condition.test(this));
    return this;
  }

  boolean hasEnded() {
    return failure.isDone();
  }

  Ran ended() {
    if (!hasEnded()) {
      until(Ran::hasEnded);
    }
    return this;
  }

  Ran interrupt() {
    cancellation.interrupt();
    return this;
  }

  /** Waits for the cell, which must succeed. */
  Ran ok() {
    assertThat(ended().failure.join()).as(this::text).isNull();
    return this;
  }

  /** Waits for the cell, which must fail, and gives the cause and the remedy. */
  String error() {
    IagentException thrown = ended().failure.join();
    assertThat(thrown).as(() -> "The error of a cell that showed: " + text()).isNotNull();
    return thrown.getMessage();
  }

  List<String> prompts() {
    return prompts;
  }

  synchronized List<Output> outputs() {
    return List.copyOf(outputs);
  }

  /** The last output is 1. */
  synchronized Output fromTheEnd(int place) {
    return outputs.get(outputs.size() - place);
  }

  String text() {
    return outputs().stream().map(Output::text).collect(Collectors.joining("\n"));
  }

  /** The text, with each question where the client puts it. */
  String textWithQuestions() {
    List<String> lines = new ArrayList<>(outputs().stream().map(Output::text).toList());
    for (int at = prompts.size() - 1; at >= 0; at--) {
      lines.add(outputsAbovePrompt.get(at), prompts.get(at));
    }
    return String.join("\n", lines);
  }

  String html() {
    return outputs().stream().map(Output::html).collect(Collectors.joining("\n"));
  }

  /** How often the text holds these words. */
  int count(String words) {
    String text = text();
    return (text.length() - text.replace(words, "").length()) / words.length();
  }

  @Override
  public synchronized void show(Output output) {
    outputs.add(output);
  }

  @Override
  public synchronized Live open(Output first) {
    int place = outputs.size();
    outputs.add(first);
    return new Live() {
      private boolean isClosed;

      @Override
      public void update(Output output) {
        synchronized (Ran.this) {
          if (!isClosed) {
            outputs.set(place, output);
          }
        }
      }

      @Override
      public void close(Output last) {
        synchronized (Ran.this) {
          update(last);
          isClosed = true;
        }
      }
    };
  }
}
