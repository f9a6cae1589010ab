package dev.iagent.render;

import static java.util.stream.Collectors.joining;

import dev.iagent.render.Html.Tag;
import java.util.List;

/** A piece of an output, in both forms. Blocks nest; only the outermost becomes an output. */
record Block(Html html, String text) {
  static final Block NONE = new Block(Html.NONE, "");

  static Block stack(Block... blocks) {
    return stack(List.of(blocks));
  }

  static Block stack(List<Block> blocks) {
    return new Block(
        Html.of(blocks.stream().map(Block::html).toList()),
        blocks.stream().map(Block::text).filter(text -> !text.isEmpty()).collect(joining("\n")));
  }

  /** The same words in both forms. */
  static Block of(Tag tag, String text) {
    return new Block(tag.of(text), text);
  }

  boolean isEmpty() {
    return html.markup().isEmpty();
  }

  Block inside(Tag tag) {
    return isEmpty() ? this : new Block(tag.of(html), text);
  }

  Output output() {
    return new Output(Style.ROOT.of(html).markup(), Plain.printable(text));
  }
}
