/**
 * The words that every other package speaks: messages, models, tools and events. Records and small
 * interfaces only, with no I/O.
 */
package dev.iagent.core;
