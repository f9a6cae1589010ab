/** Runs in OpenTelemetry's form, for other programs to draw. */
package dev.iagent.session.tracing;
