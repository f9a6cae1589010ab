/** Java methods as tools, for the Java API. */
package dev.iagent.tool.methods;
