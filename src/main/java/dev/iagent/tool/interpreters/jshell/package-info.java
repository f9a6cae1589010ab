/**
 * The program behind Java cells, which runs in a JVM of its own and never in the kernel's. {@code
 * JavaCells} answers the requests of {@code Interpreter} with the JDK's JShell. It uses only the
 * JDK, so that no library of ours can hide one of the user's.
 */
package dev.iagent.tool.interpreters.jshell;
