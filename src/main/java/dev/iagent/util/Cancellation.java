package dev.iagent.util;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

/**
 * The stop button of one cell. Threads are never interrupted, since that closes any file or socket
 * that they are using; whatever waits or loops watches this instead.
 */
public final class Cancellation {
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final Set<Runnable> actions = ConcurrentHashMap.newKeySet();

  private volatile boolean insisted;

  /** Something that is held until it is closed. */
  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }

  public void cancel() {
    cancelled.countDown();
    actions.forEach(this::runOnce);
  }

  /**
   * The user's interrupt. The first cancels the work. After a second, {@link #isInsisted} is true.
   */
  public void interrupt() {
    insisted = isCancelled();
    cancel();
  }

  /** Whether work that has not stopped should be ended, whatever that loses. */
  public boolean isInsisted() {
    return insisted;
  }

  public boolean isCancelled() {
    return cancelled.getCount() == 0;
  }

  public void throwIfCancelled() {
    if (isCancelled()) {
      throw new CancelledException();
    }
  }

  /** Runs a quick action on cancellation, or now if that has already happened. */
  public Registration onCancel(Runnable action) {
    actions.add(action);
    if (isCancelled()) {
      runOnce(action);
    }
    return () -> actions.remove(action);
  }

  /** Waits, or throws {@link CancelledException} as soon as the cell is interrupted. */
  public void sleep(Duration duration) {
    try {
      if (cancelled.await(duration.toNanos(), TimeUnit.NANOSECONDS)) {
        throw new CancelledException();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancelledException();
    }
  }

  private void runOnce(Runnable action) {
    if (actions.remove(action)) {
      action.run();
    }
  }

  /** Takes a lock, or throws as soon as the cell is interrupted. Closing releases it. */
  public Registration lock(Lock lock) {
    while (!lock.tryLock()) {
      sleep(Duration.ofMillis(5));
    }
    return lock::unlock;
  }
}
