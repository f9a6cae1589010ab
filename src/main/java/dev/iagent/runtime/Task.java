package dev.iagent.runtime;

/**
 * Something for an agent to do.
 *
 * @param fresh whether it neither reads nor joins the conversation
 */
public record Task(AgentDefinition agent, String prompt, int maxSteps, boolean fresh) {}
