package dev.iagent.model.http;

import static dev.iagent.model.http.FakeProvider.TOOL;
import static dev.iagent.model.http.FakeProvider.json;
import static dev.iagent.model.http.FakeProvider.ok;
import static dev.iagent.model.http.FakeProvider.variables;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Model;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is sent to a server that iagent has started. */
class LocalEndpointTest {
  private static final Message HI = new Message.User("Hi");
  private static final Message REPLY = new Message.Assistant("ok", "", List.of(), null);

  private final FakeProvider provider = new FakeProvider();

  @AfterEach
  void stop() {
    provider.close();
  }

  private Model model(Double temperature, Integer limit, String thinking) {
    var tuning =
        new ModelOptions(
            null, null, null, null, temperature, limit, thinking, null, variables(), Map.of());
    return FakeProvider.connect(Endpoint.local("tiny", provider.url(), null, tuning), tuning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              |    |      | {'temperature':0.3,'max_tokens':4096,'top_p':0.95,'reasoning_effort':'none','chat_template_kwargs':{'enable_thinking':false}}
          0.0 | 99 | on   | {'temperature':0.0,'max_tokens':99,'top_p':0.95,'chat_template_kwargs':{'enable_thinking':true}}
              |    | high | {'temperature':0.3,'max_tokens':4096,'top_p':0.95,'reasoning_effort':'high','chat_template_kwargs':{'enable_thinking':true}}
          """)
  void samplingIsAlwaysSaid(Double temperature, Integer limit, String thinking, String expected) {
    provider.answer(ok("chat")).ask(model(temperature, limit, thinking), HI);
    var body = (ObjectNode) provider.lastBody();
    assertThat(body.path("model").asText()).isEqualTo("tiny");
    body.remove(List.of("model", "stream", "stream_options", "messages", "tools"));
    assertThat((Object) body).isEqualTo(json(expected));
  }

  @Test
  void anImageBecomesALineOfTextAndThatIsSaidOnce() {
    Message look = new Message.User("Look", List.of(new Part.Image("image/png", "QQ==")));
    provider.answer(ok("chat")).ask(model(null, null, null), look);
    provider.answer(ok("chat")).ask(model(null, null, null), look, REPLY, HI);
    assertThat(provider.lastBody().at("/messages/1/content").asText())
        .isEqualTo(PlainText.NO_IMAGE + "\n\nLook");
    assertThat(provider.notices()).containsExactly("tiny takes no images, so they are left out.");
  }

  @Test
  void eachRequestHasItsOwnSchemaInItsOwnOrder() {
    Model model = model(null, null, null);
    var first = new Request("", List.of(HI), List.of(TOOL), json("{'a':{},'b':{}}"));
    var next = new Request("", List.of(HI, REPLY, HI), List.of(TOOL), json("{'b':{},'a':{}}"));
    provider.answer(ok("chat")).ask(model, first);
    provider.answer(ok("chat")).ask(model, next);
    assertThat(provider.lastBody().path("response_format").toString().replace('"', '\''))
        .isEqualTo(
            "{'type':'json_schema','json_schema':{'name':'reply','schema':{'b':{},'a':{}}}}");
  }
}
