package dev.iagent.jupyter;

import dev.iagent.core.IagentException;
import dev.iagent.magics.CellLanguage;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the cell language at first use, so that the kernel's start does not wait for it. */
final class LazyLanguage implements Supplier<CellLanguage> {
  private final Supplier<CellLanguage> opener;
  private final AtomicBoolean warming = new AtomicBoolean();
  private volatile @Nullable CellLanguage opened;

  LazyLanguage(Supplier<CellLanguage> opener) {
    this.opener = opener;
  }

  /** A failure is not remembered, so a cell run after its cause is mended works. */
  @Override
  public synchronized CellLanguage get() {
    CellLanguage language = opened;
    if (language == null) {
      language = opener.get();
      opened = language;
    }
    return language;
  }

  /** Opens it in the background, while the user is still typing the first cell. */
  void warm() {
    if (!warming.getAndSet(true)) {
      Threads.start("warm-up", this::tryToOpen);
    }
  }

  void close() {
    CellLanguage language = opened;
    if (language != null) {
      language.close();
    }
  }

  private void tryToOpen() {
    try {
      get();
    } catch (IagentException e) {
      System.getLogger(getClass().getName())
          .log(Level.DEBUG, "The first cell will report this.", e);
    }
  }
}
