package dev.iagent.front.cli;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.session.Session;
import dev.iagent.util.Cancellation;
import java.nio.file.Path;
import picocli.CommandLine.Command;

/** {@code iagent fetch-server}. */
@Command(
    name = "fetch-server",
    description = "Downloads or mends the server that %%model local needs.")
final class FetchServerCommand implements Runnable {
  @Override
  public void run() {
    try (var session = new Session(Path.of("").toAbsolutePath(), System.getenv())) {
      var voice = new Voice(session.settings(), "");
      Listener outcomes =
          entry -> {
            if (entry.event() instanceof Event.Progress progress && progress.over()) {
              voice.say("{0}", progress.text());
            }
            voice.onEvent(entry);
          };
      var context = new RunContext(outcomes, Person.NOBODY, new Cancellation());
      voice.say("Looking for a server, and downloading one if need be…");
      voice.say("Local models will run on {0}", session.models().serverProgram().fetch(context));
    }
  }
}
