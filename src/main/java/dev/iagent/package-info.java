/**
 * The public API: build an {@link dev.iagent.Agent} and give it tasks. Whatever is public in this
 * package is kept in every release; all of its sub-packages are internal.
 */
package dev.iagent;
