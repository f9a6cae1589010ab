package dev.iagent.cell;

import java.util.List;

/** Words that could replace the code between two UTF-16 offsets. */
public record Completions(List<String> matches, int start, int end) {}
