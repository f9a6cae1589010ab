package dev.iagent.magics;

import dev.iagent.core.RunContext;
import dev.iagent.render.Output;
import dev.iagent.render.Trace;
import dev.iagent.render.Views;
import dev.iagent.runtime.Runs;
import dev.iagent.runtime.Session;
import dev.iagent.settings.Settings;

/** What a magic can reach while its cell runs. */
record RunningCell(Session session, Runs runs, Trace trace, RunContext context) {

  void show(Output output) {
    trace.show(output);
  }

  /** Shows a quiet line, in which `backticks` mark code. */
  void say(String message) {
    show(Views.message(message));
  }

  void warn(String message) {
    show(Views.warning(message));
  }

  Settings settings() {
    return session.settings();
  }
}
