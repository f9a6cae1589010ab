package dev.iagent.workspace.documents;

/** A file's content counts, and not its name. */
public enum DocumentKind {
  PDF,
  OFFICE,
  OLD_OFFICE,
  OPEN_DOCUMENT
}
