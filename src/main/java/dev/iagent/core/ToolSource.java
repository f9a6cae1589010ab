package dev.iagent.core;

import java.util.List;

/** Tools that come and go while the kernel runs: from cells, servers, skills or documents. */
public interface ToolSource {

  /** The tools as they are now. This is asked often, and must start nothing. */
  List<Tool> tools();

  /** Gets ready for a cell that needs the tools. What goes wrong is a notice, and not an error. */
  default void prepare(RunContext context) {}
}
