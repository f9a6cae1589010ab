package dev.iagent.workspace.changes;

import java.nio.file.Path;

/**
 * A file, link or folder that a scan came upon.
 *
 * @param path from the workspace, with forward slashes
 * @param settled whether an equal {@code stat} later on proves that the bytes are the same
 */
record Found(String path, Path file, Stat stat, boolean settled) {
  boolean isStill(Found later) {
    return settled && stat.equals(later.stat);
  }
}
