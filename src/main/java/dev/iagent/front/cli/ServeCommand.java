package dev.iagent.front.cli;

import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.cell.CellRunner;
import dev.iagent.front.cli.ExitCode.MisuseException;
import dev.iagent.front.server.ChatServer;
import dev.iagent.session.Session;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Text;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code iagent serve}. */
@Command(name = "serve", description = "Answers POST /chat, for those who have the token.")
final class ServeCommand implements Callable<Integer> {
  private static final List<Setting> LIMITS =
      List.of(Setting.SANDBOX, Setting.NETWORK, Setting.APPROVAL, Setting.ALLOW_PRIVATE_URLS);

  @Mixin SessionOptions options = new SessionOptions();

  @Option(names = "--host", description = "The address to listen on (default: 127.0.0.1).")
  String host = "127.0.0.1";

  @Option(names = "--port", description = "The port (default: PORT, or 3000); 0 is any free one.")
  @Nullable String port;

  @Override
  public Integer call() throws InterruptedException {
    try (Session session = options.open()) {
      Voice voice = options.voice();
      session.refreshSettings(new RunContext(voice, Person.NOBODY, new Cancellation()));
      Settings settings = session.settings();
      settings.requireAnswers();
      Optional<String> configured = settings.text(Setting.SERVE_TOKEN);
      String token = configured.orElseGet(ServeCommand::randomToken);
      var screen = new TextScreen(options.verbose ? System.err : OutputStream.nullOutputStream());
      var server = new ChatServer(host, port(settings), token, notebooks(settings, token), screen);
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      announce(server, configured.isPresent() ? null : token, voice);
    }
    Thread.currentThread().join(); // Until a signal ends the process.
    return ExitCode.DONE;
  }

  private int port(Settings settings) {
    try {
      if (port != null) {
        settings.set(Setting.PORT, port);
      }
      return settings.port();
    } catch (IagentException e) {
      throw new MisuseException(e);
    }
  }

  // The limits stay as they were at the start, or one conversation could loosen the next one's.
  private Supplier<CellRunner> notebooks(Settings atStart, String token) {
    Map<Setting, String> limits = new EnumMap<>(Setting.class);
    LIMITS.forEach(limit -> limits.put(limit, atStart.text(limit).orElseThrow()));
    limits.put(Setting.HOME, atStart.home().toString());
    return () -> {
      Session session = options.open();
      limits.forEach(session.settings()::set);
      session.secrets().add(token);
      return new CellRunner(session);
    };
  }

  /** A token that the user configured is a key like any other, so it is not printed. */
  private void announce(ChatServer server, @Nullable String token, Voice voice) {
    if (!server.isLoopback()) {
      voice.warn(Text.of("Other computers can reach this server, and plain HTTP hides no token."));
    }
    if (options.json) {
      System.out.println(Json.object().put("url", server.url()).put("token", token));
      return;
    }
    String bearer = token == null ? "$" + Setting.SERVE_TOKEN.variable() : token;
    voice.say("Serving {0} until Ctrl-C.", server.url());
    voice.say(token == null ? "Token: the setting serve_token" : "Token: {0}", bearer);
    System.out.printf(
        "%ncurl %s -H \"Authorization: Bearer %s\" -d '{\"message\": \"What time is it?\"}'%n",
        server.url(), bearer);
  }

  private static String randomToken() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
