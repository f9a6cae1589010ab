package dev.iagent.workspace.documents;

import dev.iagent.util.Template;
import dev.iagent.util.Text;

/** What the reading of a document has assumed or left out. */
enum Note {
  EMBEDDED("The pictures and files within this document are not read."),
  DAMAGED("A damaged part is left out."),
  UNMENDED("A part is faulty, so its numbers may be rounded and its symbols or marks lost."),
  SYMBOLS("Some symbols may be wrong or missing."),
  HIDDEN_ROWS("Hidden rows are included."),
  HIDDEN_COLUMNS("Hidden columns are included."),
  HIDDEN_SLIDES("Hidden slides are included."),
  STRUCK("Some cells are struck out, and are included."),
  MERGED("A cell that is merged over several rows is repeated in each."),
  AS_DIGITS("Automatic list numbers such as 一, ① or 甲 are given as 1, 2, 3."),
  FLATTENED("In a PDF, powers and columns may be flattened: 10⁶ may read 106."),
  LOSSY_FORMAT(
      "From this format, equations, symbols, powers, struck-out text and merged cells may be lost or misread. A copy saved as .docx or .pptx keeps them.");

  @SuppressWarnings("ImmutableEnumChecker") // A Text never changes.
  final Text text;

  Note(@Template String template) {
    this.text = Text.of(template);
  }

  /** As it stands at the start of a document's text. */
  String line() {
    return "[Note: " + text.english() + "]";
  }
}
