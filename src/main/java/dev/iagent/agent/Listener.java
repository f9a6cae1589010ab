package dev.iagent.agent;

/**
 * Watches a tree of spans grow. A listener changes nothing, so a run goes the same way without it.
 * It is called on the thread that does the work, and so from several at once.
 */
public interface Listener {
  void onEvent(Span.Entry entry);
}
