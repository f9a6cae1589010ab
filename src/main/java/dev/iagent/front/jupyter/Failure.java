package dev.iagent.front.jupyter;

import dev.iagent.tool.interpreters.CodeException;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Language;
import dev.iagent.util.Text;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a client is told when a request fails: a cause and a remedy, never a stack trace of ours.
 */
final class Failure {
  private Failure() {}

  /** The content of an error output. */
  static Map<String, Object> output(Throwable thrown, Language language) {
    if (thrown instanceof CodeException raised) {
      return content(raised.name(), raised.problem().english(), raised.traceback());
    }
    if (thrown instanceof IagentException known) {
      return content(
          known instanceof CancelledException ? "Interrupted" : "Error",
          language.say(known.text()),
          Stream.of(known.problem(), known.remedy())
              .filter(line -> !line.isEmpty())
              .map(language::say)
              .toList());
    }
    System.getLogger(Failure.class.getName()).log(Level.ERROR, "A request failed.", thrown);
    String said =
        language.say(
            Text.of(
                "iagent failed unexpectedly ({0}); the details are in the terminal that runs Jupyter.",
                thrown.getClass().getSimpleName()));
    return content("InternalError", said, List.of(said));
  }

  static Map<String, Object> reply(Map<String, Object> output) {
    var reply = new HashMap<>(output);
    reply.put("status", "error");
    return reply;
  }

  private static Map<String, Object> content(String name, String value, List<String> lines) {
    return Map.of("ename", name, "evalue", value, "traceback", lines);
  }
}
