package dev.iagent.memory.notes;

import java.time.Instant;

/**
 * One thing remembered.
 *
 * @param id rises with each note, and is never used again
 */
public record Note(long id, Instant saved, String category, String content) {}
