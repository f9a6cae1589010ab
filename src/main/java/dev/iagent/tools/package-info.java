/**
 * The tools that every agent has: files, the shell, a calculator and a clock. Each is one class
 * that declares itself and does its job; checking arguments and timing are left to the caller.
 */
package dev.iagent.tools;
