/**
 * The providers' dialects, and the gateway that serves them. The forms of a dialect's messages are
 * written once, here, and the client in {@code model.http} uses them too.
 */
package dev.iagent.model.api;
