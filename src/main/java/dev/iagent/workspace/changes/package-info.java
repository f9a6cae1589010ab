/**
 * Finds what a cell did to the workspace, and takes it back. It compares scans of the files'
 * metadata and keeps copies in a store of its own, so it needs no git and never touches the user's.
 */
package dev.iagent.workspace.changes;
