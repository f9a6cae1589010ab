package dev.iagent.providers;

import org.jspecify.annotations.Nullable;

/**
 * A provider that can be chosen by name.
 *
 * @param keyVariable the environment variable that holds its key; null if it takes none
 */
public record Preset(
    String name, String defaultModel, @Nullable String keyVariable, boolean needsKey) {}
