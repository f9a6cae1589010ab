package dev.iagent.agent;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a task, or a cell of code, has spent with all that it started. It is held to max_cost. */
public final class Budget {
  private final @Nullable Budget outer;
  private final boolean isShared;
  private @Nullable Usage spent;
  private volatile @Nullable OverBudget refusal;

  /** What is spent here counts towards {@code outer} too. */
  Budget(@Nullable Budget outer) {
    this(outer, false);
  }

  private Budget(@Nullable Budget outer, boolean isShared) {
    this.outer = outer;
    this.isShared = isShared;
  }

  /** A budget that several runs share. */
  public static Budget shared() {
    return new Budget(null, true);
  }

  public boolean isShared() {
    return isShared;
  }

  /** Notes that this shared budget has refused a request. */
  public OverBudget refuse(OverBudget why) {
    refusal = why;
    return why;
  }

  public Optional<OverBudget> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** The budget of a task that is started within this one. */
  Budget forTask() {
    return isShared ? this : new Budget(this);
  }

  /** Returns whether this is the first thing spent. */
  public synchronized boolean spend(Usage usage) {
    if (outer != null) {
      outer.spend(usage);
    }
    Usage before = spent;
    spent = before == null ? usage : before.plus(usage);
    return before == null;
  }

  /** Null while no price is known. */
  public synchronized @Nullable Double dollars() {
    return spent == null ? null : spent.dollars();
  }
}
