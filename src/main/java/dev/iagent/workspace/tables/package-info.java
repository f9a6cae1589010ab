/** The rows of CSV files and sheets. */
package dev.iagent.workspace.tables;
