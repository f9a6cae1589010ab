package dev.iagent.grammar;

import dev.iagent.grammar.CellParser.Command;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** What a kernel takes a cell for, apart from its magics. There is one kernel for each. */
public enum PlainCells {
  TASKS("Tasks"),
  PYTHON("Python"),
  JAVA("Java");

  /** As people write it. */
  public final String title;

  PlainCells(String title) {
    this.title = title;
  }

  /** As in {@code %%java}, {@code --java} and iagent-java. */
  public String word() {
    return title.toLowerCase(Locale.ROOT);
  }

  /**
   * Reads a whole cell.
   *
   * @param names those of the magics
   */
  public List<Command> parse(String code, Collection<String> names) {
    return switch (this) {
      case TASKS -> JavaCell.withBodiesRead(CellParser.parse(code, names), names);
      case PYTHON -> JavaCell.withBodiesRead(PythonCell.parse(code, names), names);
      case JAVA -> JavaCell.parse(code, names);
    };
  }
}
