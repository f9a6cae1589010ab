package dev.iagent.tool.knowledge;

/**
 * A file in the index.
 *
 * @param stamp its size and time of change when it was read
 */
public record IndexedDocument(long id, Source source, String stamp, int passages) {}
