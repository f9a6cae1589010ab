package dev.iagent.workspace.documents;

import dev.iagent.util.IagentException;

/** A document is past a limit of size, time or memory. */
final class TooLargeException extends IagentException {
  TooLargeException(String name) {
    super("{0} holds too much to read at once.", "Split it into smaller ones.", name);
  }
}
