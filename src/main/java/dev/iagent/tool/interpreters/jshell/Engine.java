package dev.iagent.tool.interpreters.jshell;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import jdk.jshell.execution.LocalExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/** Runs snippets in this JVM, and keeps what JShell would turn into text: values and exceptions. */
final class Engine extends LocalExecutionControl implements ExecutionControlProvider {
  /** What came of some code. */
  record Outcome(@Nullable Object value, @Nullable Throwable thrown) {
    static final Outcome NONE = new Outcome(null, null);

    static Outcome of(Callable<?> code) {
      try {
        return new Outcome(code.call(), null);
      } catch (InvocationTargetException e) {
        return new Outcome(null, e.getCause());
      } catch (Throwable e) {
        return new Outcome(null, e);
      }
    }
  }

  private record Invocation(Runnable code, Thread caller) {}

  private static final InheritableThreadLocal<Invocation> NEXT = new InheritableThreadLocal<>();
  private static final ThreadLocal<Boolean> IS_OURS = ThreadLocal.withInitial(() -> false);

  final KeptValues values = new KeptValues();
  private final List<String> loaded = new ArrayList<>();
  private final Thread.UncaughtExceptionHandler onThreadFailure;
  private volatile Outcome last = Outcome.NONE;
  private long nanosRun;

  Engine(Thread.UncaughtExceptionHandler onThreadFailure) {
    this.onThreadFailure = onThreadFailure;
  }

  /** Whether this thread is one that the user's code has started. */
  static boolean isOnUsersThread() {
    return !IS_OURS.get();
  }

  @Override
  public String name() {
    return "iagent";
  }

  @Override
  public ExecutionControl generate(ExecutionEnv environment, Map<String, String> parameters) {
    return this;
  }

  @Override
  public void load(ClassBytecodes[] classes)
      throws ClassInstallException, NotImplementedException, EngineTerminationException {
    super.load(classes);
    for (ClassBytecodes each : classes) {
      loaded.add(each.name());
      try {
        values.carryInto(findClass(each.name()));
      } catch (ReflectiveOperationException | LinkageError e) {
        // It needs a library that is missing, as running it will say.
      }
    }
  }

  @Override
  protected String invoke(Method snippet) {
    long start = System.nanoTime();
    last = run(() -> snippet.invoke(null));
    nanosRun += System.nanoTime() - start;
    return "";
  }

  /** For how long snippets have run, without the time that it took to compile them. */
  long nanosRun() {
    return nanosRun;
  }

  /** The outcome of the snippet that has just been evaluated. */
  Outcome takeOutcome() {
    Outcome taken = last;
    last = Outcome.NONE;
    return taken;
  }

  /** Runs code as a snippet is run, so that JShell can stop it. */
  Outcome run(Callable<?> code) {
    var outcome = new AtomicReference<>(Outcome.NONE);
    Runnable noted =
        () -> {
          // JShell has just put in a handler that says nothing.
          Thread.setDefaultUncaughtExceptionHandler(onThreadFailure);
          outcome.set(Outcome.of(code));
        };
    NEXT.set(new Invocation(noted, Thread.currentThread()));
    try {
      Method held = Engine.class.getDeclaredMethod("runOnceAwaited");
      held.setAccessible(true);
      super.invoke(held);
      return Objects.requireNonNull(outcome.get());
    } catch (Exception e) {
      return new Outcome(null, e);
    }
  }

  /**
   * Delays a snippet until JShell is waiting for it. JShell starts the snippet's thread, and then
   * waits for every thread in that group. By then a quick snippet could have started a thread of
   * its own, which may never end.
   */
  static void runOnceAwaited() {
    Invocation next = NEXT.get();
    while (next.caller().getState() != Thread.State.WAITING) {
      LockSupport.parkNanos(50_000);
    }
    IS_OURS.set(true);
    next.code().run();
  }

  /** The methods that were compiled since the last call of this, oldest first. */
  List<Method> takeMethods() {
    List<String> names = List.copyOf(loaded);
    loaded.clear();
    return names.stream().flatMap(this::methodsOf).toList();
  }

  private Stream<Method> methodsOf(String className) {
    try {
      return Arrays.stream(findClass(className).getDeclaredMethods())
          .sorted(Comparator.comparing(Method::getName));
    } catch (ClassNotFoundException | LinkageError e) {
      return Stream.empty(); // It needs a library that is missing, as running it will say.
    }
  }
}
