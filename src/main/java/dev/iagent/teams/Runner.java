package dev.iagent.teams;

import java.util.List;

/** Gives the team's task to one agent. */
public interface Runner {
  /**
   * Has a member work on the task, and returns its answer.
   *
   * @param title what to call this run in the trace
   * @param handover what else it is told, such as the others' answers; may be empty
   * @param helpers the members that it may call as tools
   */
  String run(String member, String title, String handover, List<String> helpers);

  /** Has a model with no tools and no memory answer a question about the task. */
  String consult(String title, String question);
}
