package dev.iagent.session;

import dev.iagent.model.api.Gateway;
import dev.iagent.model.http.Preset;
import dev.iagent.model.proxy.Client;
import dev.iagent.model.proxy.ClientVariables;
import dev.iagent.model.proxy.GatewayServer;
import dev.iagent.model.proxy.LoopbackPort;
import dev.iagent.model.proxy.Outside;
import dev.iagent.model.replay.RecordedInput;
import dev.iagent.model.replay.RecordedWeb;
import dev.iagent.model.replay.Recordings;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.tool.interpreters.GatewayAccess;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.process.Commands;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** Puts the gateway, its proxy and the recordings together, for cells and for any program. */
public final class CodeNetwork {
  private static final String AUTHORITIES = ".iagent-authorities.pem";

  final Gateway gateway;
  final RecordedWeb web;
  final RecordedInput input;
  private final Settings settings;
  private final GatewayServer server;
  private final ClientVariables variables;

  CodeNetwork(Settings settings, Network network, Recordings recordings) {
    Secrets secrets = settings.secrets();
    this.settings = settings;
    gateway = new Gateway(secrets);
    web = new RecordedWeb(recordings, secrets);
    input = new RecordedInput(recordings, secrets);
    var ofModels =
        new Network(
            name -> settings.variable(name).filter(value -> !secrets.foundIn(value)),
            settings::file);
    var outside = new Outside(() -> settings.isOn(Setting.NETWORK), network, ofModels, web);
    server = new GatewayServer(gateway, this::isOn, outside);
    variables = new ClientVariables(server, () -> !input.keyNames().isEmpty());
  }

  /** For the interpreters of one workspace. */
  GatewayAccess accessFor(Commands commands) {
    return new GatewayAccess(
        listener -> variables.leadingTo(listener, text -> commands.handIn(AUTHORITIES, text)),
        () -> variables.standIns(input.keyNames(), commands.sharedKeys().keySet()),
        settings::namesInDotEnv,
        (socket, isOwn, cell) ->
            server.serve(
                socket,
                isOwn,
                new Client(
                    cell::askModel,
                    cell::isUsers,
                    cell::notice,
                    miss -> cell.notice(miss.text()))));
  }

  /** Records the input() answers and key names of the cells that have run. */
  void settle() {
    input.settle(
        () ->
            Stream.concat(
                settings.secrets().variables().stream(), settings.sharedKeys().keySet().stream()));
  }

  /**
   * Serves a program of the user's while it runs.
   *
   * @param program takes the variables to add to its environment
   */
  public int serve(GatewayBackend backend, ToIntFunction<Map<String, String>> program) {
    Set<String> own = new HashSet<>(settings.environment().keySet());
    // The program may load .env, but a model's key there may be meant only for iagent.
    settings.namesInDotEnv().stream()
        .filter(
            name -> Preset.all().stream().noneMatch(preset -> name.equals(preset.keyVariable())))
        .forEach(own::add);
    Path folder =
        Io.get(Text.of("write {0}", AUTHORITIES), () -> TemporaryNames.newFolder("gateway"));
    try (LoopbackPort port = listen(backend)) {
      Map<String, String> added = variables.standIns(input.keyNames(), own);
      added.putAll(
          variables.leadingTo(
              listener(port),
              text ->
                  Io.get(
                          Text.of("write {0}", AUTHORITIES),
                          () -> Files.writeString(folder.resolve(AUTHORITIES), text))
                      .toString()));
      return program.applyAsInt(added);
    } finally {
      FileTree.discard(folder);
      input.settle(own::stream);
    }
  }

  /** Serves a program of the user's, until the result is closed. */
  public LoopbackPort listen(GatewayBackend backend) {
    settings.set(Setting.GATEWAY, "on");
    return server.listen(
        new Client(
            (request, parts) -> gateway.serve(request, backend, parts),
            () -> true,
            backend::notice,
            backend.onFailure()));
  }

  /** The address under which a model's routes are. */
  public String address(LoopbackPort port) {
    return server.address(listener(port));
  }

  private static String listener(LoopbackPort port) {
    return "127.0.0.1:" + port.number();
  }

  private boolean isOn() {
    return settings.isOn(Setting.GATEWAY);
  }
}
