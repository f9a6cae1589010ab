/**
 * The agent itself: ask the model, run the tools that it calls, and repeat until it answers. Start
 * reading at {@link dev.iagent.loop.AgentLoop}; nothing here does I/O or prints.
 */
package dev.iagent.loop;
