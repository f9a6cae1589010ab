package dev.iagent.cell.render;

import dev.iagent.cell.render.Html.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A piece of an output, in both forms. Blocks nest; only the outermost becomes an output. */
record Block(Html html, String text) {
  static final Block NONE = new Block(Html.NONE, "");

  static Block stack(Block... blocks) {
    return stack(List.of(blocks));
  }

  static Block stack(List<Block> blocks) {
    var html = new ArrayList<Html>();
    var text = new StringJoiner("\n");
    for (Block block : blocks) {
      html.add(block.html);
      if (!block.text.isEmpty()) {
        text.add(block.text);
      }
    }
    return new Block(Html.of(html), text.toString());
  }

  /** The same words in both forms. */
  static Block of(Tag tag, String text) {
    return new Block(tag.of(text), text);
  }

  boolean isEmpty() {
    return html.markup().isEmpty();
  }

  int size() {
    return html.markup().length() + text.length();
  }

  Block inside(Tag tag) {
    return isEmpty() ? this : new Block(tag.of(html), text);
  }

  Output output() {
    return new Output(Style.ROOT.of(html).markup(), Plain.printable(text));
  }
}
