package dev.iagent.magics;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cell to run.
 *
 * @param id null unless the client says which cell this is, as JupyterLab does
 * @param deletedIds the cells that the user has deleted since the last run
 */
public record Cell(String code, @Nullable String id, List<String> deletedIds) {}
