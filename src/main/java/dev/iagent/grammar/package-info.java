/**
 * How text becomes commands: a cell into lines and bodies, and a line into flags and words. Its
 * rule is that tasks are kept as typed, and that a slip never becomes a paid task.
 */
package dev.iagent.grammar;
