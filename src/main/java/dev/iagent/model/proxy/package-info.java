/** The gateway's listener, which is also the proxy of the code that uses it. */
package dev.iagent.model.proxy;
