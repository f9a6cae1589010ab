package dev.iagent.workspace.changes;

import dev.iagent.util.Cancellation;
import dev.iagent.util.CancelledException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Lets one edit of a file happen at a time, among all the kernels that share a home. */
final class EditLock {
  // The system's locks belong to a process, and closing any one handle drops them all.
  private static final Lock IN_PROCESS = new ReentrantLock();

  private EditLock() {}

  static <T> T holding(Path home, Path file, Cancellation cancellation, Io.Call<T> edit)
      throws IOException {
    try (var unused = cancellation.lock(IN_PROCESS);
        var unusedChannel = amongKernels(home, file, cancellation)) {
      return edit.get();
    }
  }

  /**
   * What holds the lock until it is closed. There is none where home is not writable, or has no
   * locks.
   */
  private static @Nullable FileChannel amongKernels(
      Path home, Path file, Cancellation cancellation) {
    FileChannel channel = null;
    try {
      Path locks = Files.createDirectories(home).resolve("edits.lock");
      channel = FileChannel.open(locks, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      while (channel.tryLock(file.hashCode() & Integer.MAX_VALUE, 1, false) == null) {
        cancellation.sleep(Duration.ofMillis(1));
      }
      return channel;
    } catch (IOException | CancelledException e) {
      if (channel != null) {
        Io.run(Text.of("release the lock on edits"), channel::close);
      }
      cancellation.throwIfCancelled();
      return null;
    }
  }
}
