package dev.iagent.core;

/** A model, with the name to show for it. */
public record NamedModel(String name, Model model) {}
