/**
 * The learner's seats in the loop: in the model's place, or at each tool call. Both are ordinary
 * parts, a model and a tool decorator, so the loop does not know that a person is there.
 */
package dev.iagent.learner;
