package dev.iagent.session;

import dev.iagent.agent.Embedder;
import dev.iagent.agent.Event;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.Gateway;
import dev.iagent.model.replay.RecordedFailure;
import dev.iagent.model.replay.TaskIdentity;
import dev.iagent.session.settings.Setting;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Answers the gateway for a program that runs outside any notebook.
 *
 * @param onFailure hears of each request that gets no reply, though the program may not care
 * @param wording puts a failure into words for the program
 */
public record ProgramBackend(
    ModelChain models,
    Embedder embedder,
    RunContext context,
    Consumer<IagentException> onFailure,
    Function<Text, String> wording)
    implements Gateway.Backend {
  @Override
  public Reply reply(BareRequest asked, String askedFor, Consumer<Event> events) {
    TaskIdentity identity =
        TaskIdentity.ofRequest(
            asked.unnamed(), asked.settings(), askedFor, null, models.settings().folder());
    RunContext caller = context.watchedBy(entry -> events.accept(entry.event()));
    AgentDefinition agent = AgentDefinition.MAIN.within(asked.limits());
    return reporting(
        () -> models.ask(agent, identity, asked.request(), Text.of("gateway"), caller));
  }

  @Override
  public List<float[]> embed(List<String> texts) {
    return reporting(() -> embedder.embed(texts, context));
  }

  @Override
  public void notice(Text sentence) {
    context.notice(sentence);
  }

  @Override
  public String modelName() {
    return models.settings().text(Setting.MODEL).orElse("iagent");
  }

  @Override
  public String explain(IagentException failure) {
    return wording.apply(failure.text()).strip();
  }

  private <T> T reporting(Supplier<T> work) {
    try {
      return work.get();
    } catch (RecordedFailure e) {
      throw e;
    } catch (IagentException e) {
      onFailure.accept(e);
      throw e;
    } catch (RuntimeException | AssertionError | LinkageError e) {
      // As from a program's own model. Else the client would see only a broken connection.
      var failure = new IagentException("The request broke: {0}", "", e);
      failure.initCause(e);
      onFailure.accept(failure);
      throw failure;
    }
  }
}
