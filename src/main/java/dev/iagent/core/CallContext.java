package dev.iagent.core;

import java.util.function.Consumer;

/**
 * What a running tool can reach.
 *
 * @param output takes text to show while the tool is still running
 */
public record CallContext(Consumer<String> output, Person person, Cancellation cancellation) {}
