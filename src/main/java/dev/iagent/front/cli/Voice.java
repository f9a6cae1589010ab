package dev.iagent.front.cli;

import dev.iagent.agent.Event;
import dev.iagent.agent.Listener;
import dev.iagent.agent.Span;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.CodeException;
import dev.iagent.util.CancelledException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Language;
import dev.iagent.util.Secrets;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Prints a command's messages in the user's language, with keys masked and control characters
 * replaced.
 *
 * @param prefix tells its warnings from those of a program that shares standard error
 */
record Voice(Secrets secrets, Supplier<Language> language, String prefix) implements Listener {
  Voice(Settings settings, String prefix) {
    this(settings.secrets(), settings::language, prefix);
  }

  /** For a command that has opened no session. */
  static Voice ofThisFolder() {
    try {
      return new Voice(new Settings(Path.of(""), System.getenv(), new Secrets()), "");
    } catch (InvalidPathException e) {
      return new Voice(new Secrets(), () -> Language.ofLocale(System.getenv()), "");
    }
  }

  String words(Text text) {
    return TextScreen.harmless(secrets.mask(language.get().say(text)));
  }

  /** On standard output. */
  void say(@Template String template, Object... arguments) {
    System.out.println(words(Text.of(template, arguments)));
  }

  /** On standard error. */
  void warn(Text text) {
    System.err.println(prefix + words(text).strip());
  }

  void complain(IagentException failure) {
    if (failure instanceof CodeException) {
      warn(Text.verbatim(failure.getMessage()));
    } else {
      warn(failure instanceof CancelledException ? Text.of("Interrupted.") : failure.text());
    }
  }

  @Override
  public void onEvent(Span.Entry entry) {
    if (entry.event() instanceof Event.Notice notice) {
      warn(notice.text());
    }
  }
}
