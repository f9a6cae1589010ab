package dev.iagent.cell;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cell to run.
 *
 * @param id null unless the client says which cell this is, as JupyterLab does
 * @param deletedIds the cells that the user has deleted since the last run
 * @param count its number in the notebook, or 0
 * @param isHidden whether it is kept out of the history, as the code that an editor runs is
 * @param requestId that of the client's message, or empty
 */
public record Cell(
    String code,
    @Nullable String id,
    List<String> deletedIds,
    int count,
    boolean isHidden,
    String requestId) {
  public Cell(String code, @Nullable String id, List<String> deletedIds) {
    this(code, id, deletedIds, 0, false, "");
  }
}
