package dev.iagent.front.jupyter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.iagent.util.Cancellation;
import io.github.spencerpark.jupyter.messages.HMACGenerator;
import io.github.spencerpark.jupyter.messages.MessageType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMsg;

@Timeout(60)
class PublisherTest {
  private static final String PADDING = "x".repeat(20_000);
  // Several times what the backlog and the system's buffers hold.
  private static final int FLOOD = 800;
  private static final Duration STALL = Duration.ofMillis(300);

  private final ZMQ.Context context = ZMQ.context(1);
  private final Channel socket =
      new Channel(context, SocketType.PUB, HMACGenerator.NO_AUTH_INSTANCE, 0);
  private final Publisher publisher = new Publisher(socket, new Publisher.Limits(200_000, STALL));
  private final int port = socket.bindToRandomPort("tcp://127.0.0.1");
  private final List<ZMQ.Socket> clients = new ArrayList<>();
  private final Cancellation cancellation = new Cancellation();

  @AfterEach
  void close() {
    cancellation.cancel();
    clients.forEach(ZMQ.Socket::close);
    publisher.close();
    context.term();
  }

  @Test
  void aLoneClientHoldsUpTheCellAndLosesNothing() {
    ZMQ.Socket client = subscribe();
    var cell = heldUpFlood();
    assertThat(readUntil(client, "output " + (FLOOD - 1))).isEqualTo(allOutputs());
    cell.join();
  }

  @Test
  void aClientThatLeavesReleasesTheCell() {
    ZMQ.Socket client = subscribe();
    var cell = heldUpFlood();
    client.close();
    assertThat(cell).succeedsWithin(Duration.ofSeconds(30));
  }

  @Test
  void aStalledClientIsPassedOverForTheSakeOfAnother() {
    subscribe();
    ZMQ.Socket healthy = subscribe();
    var cell = flood();
    assertThat(readUntil(healthy, "output " + (FLOOD - 1))).isEqualTo(allOutputs());
    cell.join();
  }

  @Test
  void ofADisplaysUnsentRedrawsOnlyTheLastIsKept() {
    ZMQ.Socket client = subscribe();
    var cell = heldUpFlood();
    cancellation.cancel();
    cell.join();
    for (String text : List.of("a1", "b1", "a2", "b2", "a3")) {
      var address = Map.of("display_id", text.substring(0, 1));
      publisher.publish(
          null,
          MessageType.PUBLISH_UPDATE_DISPLAY_DATA,
          Map.of("text", text, "transient", address));
    }
    assertThat(readUntil(client, "a3")).endsWith("output " + (FLOOD - 1), "b2", "a3");
  }

  private CompletableFuture<Void> heldUpFlood() {
    var cell = flood();
    new Cancellation().sleep(STALL.multipliedBy(3));
    assertThat(cell).isNotDone();
    return cell;
  }

  private CompletableFuture<Void> flood() {
    return CompletableFuture.runAsync(
        () -> {
          for (String text : allOutputs()) {
            publisher.awaitRoom(cancellation);
            show(text, PADDING);
          }
        });
  }

  private static List<String> allOutputs() {
    return IntStream.range(0, FLOOD).mapToObj(number -> "output " + number).toList();
  }

  private void show(String text, String padding) {
    publisher.publish(
        null, MessageType.PUBLISH_DISPLAY_DATA, Map.of("text", text, "padding", padding));
  }

  /** Returns once the subscription is in force. */
  private ZMQ.Socket subscribe() {
    ZMQ.Socket client = context.socket(SocketType.SUB);
    clients.add(client);
    client.setRcvHWM(2);
    client.setReceiveBufferSize(65_536);
    client.setLinger(0);
    client.setReceiveTimeOut(20);
    client.subscribe("");
    client.connect("tcp://127.0.0.1:" + port);
    do {
      show("hello", "");
    } while (ZMsg.recvMsg(client) == null);
    client.setReceiveTimeOut(30_000);
    return client;
  }

  private static List<String> readUntil(ZMQ.Socket client, String last) {
    var texts = new ArrayList<String>();
    String text;
    do {
      String content = ZMsg.recvMsg(client).getLast().getString(UTF_8);
      text = JsonParser.parseString(content).getAsJsonObject().get("text").getAsString();
      texts.add(text);
    } while (!text.equals(last));
    texts.removeIf("hello"::equals);
    return texts;
  }
}
