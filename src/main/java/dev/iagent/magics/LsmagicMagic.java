package dev.iagent.magics;

import dev.iagent.grammar.Invocation;
import dev.iagent.render.Output;
import dev.iagent.render.Table;
import java.util.List;

/** {@code %lsmagic}. */
record LsmagicMagic(Magics magics) implements Magic {
  private static final MagicSpec SPEC =
      new MagicSpec(
          "lsmagic", "", "Lists the magics.", MagicSpec.Takes.NOTHING, List.of(), List.of());

  @Override
  public MagicSpec spec() {
    return SPEC;
  }

  @Override
  public void run(Invocation call, RunningCell cell) {
    cell.show(table(magics));
  }

  static Output table(Magics magics) {
    var table = Table.of(Table.Column.code("Magic"), Table.Column.text("Does"));
    for (MagicSpec spec : magics.specs()) {
      String forms = "%" + spec.name() + (spec.takesBody() ? ", %%" + spec.name() : "");
      table.row(forms, spec.summary().replaceFirst("(?s)(?<=\\.)\\s.*", "").replace("`", ""));
    }
    return table.output();
  }
}
