package dev.iagent.model.local;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What differs between the programs that can serve a model. One is made for each start. */
interface Engine {
  String IF_IT_DOES_NOT_LOAD =
      "Check the file, update the server, or lower context_window to save memory.";

  String name();

  List<String> command();

  /** Variables that the user's own override. */
  default Map<String, String> defaults() {
    return Map.of();
  }

  /** Variables that override the user's own. */
  Map<String, String> variables();

  default Optional<String> key() {
    return Optional.empty();
  }

  /** What a request must call the model. */
  default String model(LocalName name) {
    return name.shown();
  }

  /**
   * Returns whether the model is loaded, and may wait until it is.
   *
   * @throws IOException if the server is not listening yet
   */
  boolean load() throws IOException;

  /** What the user should know, once it has started. */
  default List<String> warnings() {
    return List.of();
  }

  /** Whether it drops the start of a request that is too long, where it should refuse it. */
  default boolean cutsSilently() {
    return false;
  }

  /** Removes what was made for it. */
  default void close() {}
}
