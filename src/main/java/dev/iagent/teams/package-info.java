/**
 * Agents that work together: one as another's tool, or several as a team. Each way of working is a
 * few lines over a {@link dev.iagent.teams.Runner}, since a team is only tasks in some order.
 */
package dev.iagent.teams;
