package dev.iagent;

/** Watches an agent work. Override what you need; calls come one at a time, on any thread. */
public interface AgentListener {
  /** The model is about to be asked. Steps count from 1. */
  default void onStep(int step) {}

  /** More of the model's text has come. */
  default void onText(String text) {}

  /** A tool is about to run. The arguments are JSON, as the model wrote them. */
  default void onCall(String tool, String arguments) {}

  /** A tool has finished. */
  default void onResult(String tool, boolean ok, String text) {}

  /** Something that the user should know has happened, such as a retry. */
  default void onNotice(String text) {}
}
