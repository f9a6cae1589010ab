package dev.iagent.cell.evals;

/** {@code found} says what is the case, whether or not the claim holds. */
record Finding(boolean holds, String found) {}
