package dev.iagent.tool.interpreters;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.function.Consumer;

/** What is particular to one language's interpreter. */
public interface Language {
  /** As users write it, such as "Python". */
  String name();

  /** What a model is told of the tool that runs code. */
  String description();

  /**
   * Starts a process that is ready for requests.
   *
   * @throws IagentException if the language is not installed
   */
  ChildLink start();

  /** The same before any cell has run, so the process may load what the first will need. */
  default ChildLink startAhead() {
    return start();
  }

  /** Adds what each request tells the process of the settings. It may remark on them. */
  void addSettings(ObjectNode request, Consumer<Text> remarks);
}
