package dev.iagent.jupyter;

import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** SIGINT, which some clients send to interrupt a cell and which would otherwise end the JVM. */
final class InterruptSignal {
  private InterruptSignal() {}

  // By reflection, because naming sun.misc.Signal draws a javac warning that cannot be suppressed.
  static void handle(Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      var run =
          MethodHandles.lookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance("INT"),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      System.getLogger(InterruptSignal.class.getName())
          .log(Level.WARNING, "This Java cannot catch SIGINT; interrupt by message instead.", e);
    }
  }
}
