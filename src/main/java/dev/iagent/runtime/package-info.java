/**
 * The wiring: how settings, a workspace, tools, memory and a model are put together to run a task.
 * A {@link dev.iagent.runtime.Session} holds what lasts from one cell to the next.
 */
package dev.iagent.runtime;
