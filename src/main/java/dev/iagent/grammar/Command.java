package dev.iagent.grammar;

import org.jspecify.annotations.Nullable;

/**
 * One thing that a cell asks for. A plain task is {@code %%agent}; {@code !ls} is {@code %%tool}.
 *
 * @param line what follows the name, as typed
 * @param body the rest of the cell, for {@code %%name}; plain lines that continue a task or note
 */
public record Command(String name, String line, @Nullable String body) {}
