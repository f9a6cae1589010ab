/**
 * Every process that a tool starts: its sandbox, its environment, its output and its end. {@link
 * dev.iagent.workspace.process.Commands} is the way in.
 */
package dev.iagent.workspace.process;
