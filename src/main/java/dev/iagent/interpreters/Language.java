package dev.iagent.interpreters;

/** What is particular to one language's interpreter. */
interface Language {
  /** As users write it, such as "Python". */
  String name();

  /**
   * Starts a process that is ready for requests.
   *
   * @throws IagentException if the language is not installed
   */
  ChildLink start();
}
