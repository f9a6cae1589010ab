package dev.iagent.model.replay;

/** What the user answered while the call at that place was running. */
record RecordedAnswer(int call, String text) {}
