package dev.iagent;

/** A task could not finish, a request got no reply, or a setting is wrong. It says what to do. */
public final class AgentException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AgentException(String message) {
    super(message);
  }
}
