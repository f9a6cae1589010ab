package dev.iagent.tool.search;

import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * Something that was found.
 *
 * @param name its path from the workspace
 * @param local its path from where the walk began
 */
record WalkEntry(Path path, String name, String local, BasicFileAttributes attributes) {}
