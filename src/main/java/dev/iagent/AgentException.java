package dev.iagent;

/** A task could not finish, or an agent could not be built. The message has cause and remedy. */
public final class AgentException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AgentException(String message) {
    super(message);
  }
}
