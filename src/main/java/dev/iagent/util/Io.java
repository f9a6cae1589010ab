package dev.iagent.util;

import java.io.Closeable;
import java.io.IOException;

/**
 * Does input or output, and reports its failure as "Could not …", which {@code action} completes.
 */
public final class Io {
  private Io() {}

  /** Work with a result. */
  public interface Call<T> {
    T get() throws IOException;
  }

  /** Work with none. */
  public interface Job {
    void run() throws IOException;
  }

  public static <T> T get(Text action, Call<T> work) {
    try {
      return work.get();
    } catch (IOException e) {
      throw IagentException.couldNot(action, e);
    }
  }

  public static void run(Text action, Job work) {
    get(
        action,
        () -> {
          work.run();
          return true;
        });
  }

  public static void closeQuietly(Closeable open) {
    try {
      open.close();
    } catch (IOException e) {
      // It is no longer needed.
    }
  }
}
