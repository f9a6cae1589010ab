package dev.iagent.tool.interpreters.jshell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnSocketsTest {
  @Test
  void aConnectionIsKnownWhileThisProcessHoldsItsOtherEnd() throws IOException {
    InetAddress here = InetAddress.getLoopbackAddress();
    try (var listener = new ServerSocket(0, 1, here)) {
      var client = new Socket(here, listener.getLocalPort());
      try (Socket accepted = listener.accept()) {
        assertThat(OwnSockets.now().made(accepted)).isTrue();
        assertThat(OwnSockets.now().listenOn(listener.getLocalPort())).isTrue();
        assertThat(OwnSockets.now().listenOn(client.getLocalPort())).isFalse();
        client.close();
        assertThat(OwnSockets.now().made(accepted)).isFalse();
      }
    }
  }

  @Test
  void otherSystemsListsAreRead() {
    var made = new OwnSockets.Ends("127.0.0.1:5", "127.0.0.1:6");
    OwnSockets lsof =
        OwnSockets.ofLsof("p42\nf7\nn*:80\nf8\nn[::127.0.0.1]:5->[::ffff:127.0.0.1]:6\n");
    OwnSockets netstat =
        OwnSockets.ofNetstat(
            """

              Proto  Local Address  Foreign Address  State        PID
              TCP    0.0.0.0:80     0.0.0.0:0        LISTENING    42
              TCP    127.0.0.1:5    127.0.0.1:6      ESTABLISHED  42
              TCP    127.0.0.1:7    127.0.0.1:6      ESTABLISHED  142
              UDP    0.0.0.0:5      *:*                           42
            """,
            "42");
    for (OwnSockets sockets : List.of(lsof, netstat)) {
      assertThat(sockets.all()).hasSize(2).contains(made);
      assertThat(List.of(sockets.listenOn(80), sockets.listenOn(5))).containsExactly(true, false);
    }
  }
}
