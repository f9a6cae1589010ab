/** A model on this computer: fetches its weights, and runs llama.cpp's server on them. */
package dev.iagent.local;
