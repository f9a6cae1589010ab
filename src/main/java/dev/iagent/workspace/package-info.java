/**
 * The folder that an agent works in: its paths, the commands that run there, and what they changed.
 * Tools reach files and processes only through this package.
 */
package dev.iagent.workspace;
