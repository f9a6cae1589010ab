package dev.iagent.session.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.iagent.agent.Event;
import dev.iagent.agent.Span;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.net.Network;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import mockwebserver3.MockWebServer;
import org.junit.jupiter.api.Test;

class OutboxTest {
  @Test
  void whatWaitsForASilentCollectorIsBounded() throws IOException {
    try (var silent = new MockWebServer()) {
      silent.start(InetAddress.getLoopbackAddress(), 0);
      var address = new Collector.Address("http://127.0.0.1:" + silent.getPort(), "");
      var network = new Network(name -> Optional.empty(), Path::of);
      List<Text> told = new CopyOnWriteArrayList<>();
      var outbox =
          new Outbox(
              new Collector(address, network), new OtlpSpans(new Secrets(), Map::of), told::add);
      Span span =
          new Span().add(new Event.RunStarted(Event.Purpose.CODE, Text.NONE), Instant.now()).span();

      outbox.add(Collections.nCopies(Outbox.MAX_WAITING, span));
      assertThat(told).isEmpty();
      outbox.add(Collections.nCopies(Outbox.MAX_WAITING, span));
      outbox.add(List.of(span));
      assertThat(told).singleElement().asString().contains("too slow");
    }
  }
}
