package dev.iagent.session;

import dev.iagent.agent.Event;
import dev.iagent.agent.Reply;
import dev.iagent.agent.RunContext;
import dev.iagent.model.api.BareRequest;
import dev.iagent.model.api.Gateway;
import dev.iagent.model.replay.RecordedFailure;
import dev.iagent.session.settings.Setting;
import dev.iagent.session.settings.Settings;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Answers the gateway's requests, for the code of a cell or for a program outside any notebook.
 *
 * @param onFailure is told of each request that gets no reply, even if the client ignores that
 * @param wording puts a failure into words for the client
 */
public record GatewayBackend(
    Asker model,
    Function<List<String>, List<float[]>> embedder,
    Settings settings,
    RunContext context,
    Consumer<IagentException> onFailure,
    Function<Text, String> wording)
    implements Gateway.Backend {
  /** Sends one request as a run of its own. {@code askedFor} is the model that the client named. */
  interface Asker {
    Reply ask(BareRequest request, String askedFor, Text title, RunContext caller);
  }

  @Override
  public Reply reply(BareRequest asked, String askedFor, Consumer<Event> events) {
    Text title =
        askedFor.isEmpty()
            ? Text.of("gateway")
            : Text.of("gateway, in place of {0}", Texts.cutEnd(askedFor, 60));
    RunContext caller = context.watchedBy(entry -> events.accept(entry.event()));
    return reporting(() -> model.ask(asked, askedFor, title, caller));
  }

  @Override
  public List<float[]> embed(List<String> texts) {
    return reporting(() -> embedder.apply(texts));
  }

  @Override
  public void notice(Text sentence) {
    context.notice(sentence);
  }

  @Override
  public String modelName() {
    return settings.text(Setting.MODEL).orElse("iagent");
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
