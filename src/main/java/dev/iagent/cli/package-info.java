/**
 * The command line of {@code iagent.jar}. It launches the kernel for Jupyter, and installs or
 * removes the kernelspec for a person.
 */
package dev.iagent.cli;
