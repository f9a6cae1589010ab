package dev.iagent;

import dev.iagent.agent.AgentLoop;
import dev.iagent.agent.Event;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Person;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.agent.Toolbox;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.Gateway;
import dev.iagent.model.http.Endpoint;
import dev.iagent.model.http.ModelClient;
import dev.iagent.model.http.ModelOptions;
import dev.iagent.model.proxy.LoopbackGateway;
import dev.iagent.model.replay.NewRecording;
import dev.iagent.model.replay.Recordings;
import dev.iagent.model.replay.Replay;
import dev.iagent.model.replay.RequestDigest;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Runs a task through a gateway to a provider, records it, and then replays it. */
public final class CoreProgram implements BiFunction<String, Path, List<String>> {
  private final RunContext outermost =
      new RunContext(event -> {}, Person.NOBODY, new Cancellation());

  @Override
  public List<String> apply(String provider, Path file) {
    var recordings = new Recordings();
    recordings.recordWith(new NewRecording("r", file, new Secrets()));
    String live;
    try (var server = new LoopbackGateway(new Gateway(new Secrets()), relayTo(connect(provider)))) {
      live = run(connect(server.origin() + "/v1"), recordings, file);
    }
    recordings.recordWith(null);
    recordings.play(Replay.of(file, "r", Replay.Mode.EXACT));
    return List.of(live, run(connect(provider), recordings, file));
  }

  private String run(Model model, Recordings recordings, Path file) {
    var task = new TaskIdentity("", "", "", List.of(), "A pen?", null, file);
    RunContext context = outermost.begin(new Event.RunStarted(Event.Purpose.TASK, Text.NONE));
    Recordings.ForTask recorded =
        recordings.open(() -> new RequestDigest(task, "", ""), false, () -> true, context);
    var tools =
        new Toolbox(
            List.of(
                Tool.of(
                    ToolSpec.named("price", "Gives it.").build(),
                    (arguments, call) -> ToolResult.ok(Text.NONE, "3"))));
    List<Message> messages = new ArrayList<>(List.of(new Message.User(task.prompt())));
    var transcript =
        new AgentLoop.Transcript() {
          @Override
          public List<Message> messages() {
            return messages;
          }

          @Override
          public void add(Message message) {
            messages.add(message);
          }
        };
    String answer =
        new AgentLoop(
                recorded.recording(recorded.replaying(model, summary -> {})),
                tools,
                "Be brief.",
                1,
                5)
            .run(transcript, AgentLoop.Reviewer.NONE, recorded.context());
    recordings.recorder().ifPresent(recorder -> recorder.end(context, true));
    return answer;
  }

  private static Model connect(String url) {
    var options =
        new ModelOptions(
            "m", url, "token", null, null, null, null, null, any -> Optional.empty(), Map.of());
    return Endpoint.resolve(options)
        .orElseThrow()
        .connect(new ModelClient(new Network(options.variables(), Path::of)));
  }

  private static Gateway.Backend relayTo(Model model) {
    return new Gateway.Backend() {
      @Override
      public Reply reply(BareRequest asked, String askedFor, Consumer<Event> events) {
        return model.reply(asked.request(), events, new Cancellation());
      }

      @Override
      public void notice(Text sentence) {}

      @Override
      public String modelName() {
        return "m";
      }

      @Override
      public List<float[]> embed(List<String> texts) {
        throw new UnsupportedOperationException();
      }
    };
  }
}
