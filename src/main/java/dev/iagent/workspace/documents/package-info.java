/** The text of PDF, Office and OpenDocument files, read by Apache Tika. */
package dev.iagent.workspace.documents;
