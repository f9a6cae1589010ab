package dev.iagent.model.local;

import dev.iagent.util.Io;
import dev.iagent.util.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives a key to a server that takes none. The server runs with a network of its own, so nothing
 * reaches it but through two doors. The kernel's door asks for the key, and leads to a socket file
 * in a private folder. The door beside the server, {@link #main}, leads from that file to its port.
 */
public final class Door implements Closeable {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final Pattern KEY = Pattern.compile("(?im)^Authorization: Bearer (\\S+)$");
  private static final String REFUSAL =
      "HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";

  private final ServerSocketChannel entrance;
  private final SocketAddress next;
  private final Optional<String> key;

  private Door(ServerSocketChannel entrance, SocketAddress next, Optional<String> key) {
    this.entrance = entrance;
    this.next = next;
    this.key = key;
    Threads.start("door", this::accept);
  }

  /** The kernel's door. */
  static Door open(int port, String key, Path socket) throws IOException {
    return new Door(
        ServerSocketChannel.open().bind(onLoopback(port)),
        UnixDomainSocketAddress.of(socket),
        Optional.of(key));
  }

  /** Takes the socket file, the server's port and the server's command. It ends with the server. */
  public static void main(String[] args) throws IOException, InterruptedException {
    var entrance =
        ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            .bind(UnixDomainSocketAddress.of(args[0]));
    var server = onLoopback(Integer.parseInt(args[1]));
    try (var unused = new Door(entrance, server, Optional.empty())) {
      System.exit(
          new ProcessBuilder(List.of(args).subList(2, args.length)).inheritIO().start().waitFor());
    }
  }

  @Override
  public void close() {
    Io.closeQuietly(entrance);
  }

  @SuppressWarnings("AddressSelection") // It is a number, so there is only one to select.
  private static SocketAddress onLoopback(int port) {
    return new InetSocketAddress(Engine.HOST, port);
  }

  private void accept() {
    try {
      while (true) {
        SocketChannel visitor = entrance.accept();
        Threads.start("door", () -> serve(visitor));
      }
    } catch (IOException e) {
      // It has been closed.
    }
  }

  private void serve(SocketChannel visitor) {
    try (visitor) {
      ByteBuffer start = ByteBuffer.allocate(BUFFER_BYTES);
      if (key.isPresent() && !hasKey(readHead(visitor, start), key.get())) {
        visitor.write(StandardCharsets.US_ASCII.encode(REFUSAL));
        return;
      }
      SocketChannel server = SocketChannel.open(next);
      Threads.start("door", () -> pass(visitor, start, server));
      pass(server, ByteBuffer.allocate(BUFFER_BYTES), visitor);
    } catch (IOException e) {
      // The server is not listening yet, or the visitor has left.
    }
  }

  /** The headers of a connection's first request. All that was read stays in {@code start}. */
  private static String readHead(SocketChannel visitor, ByteBuffer start) throws IOException {
    while (visitor.read(start) > 0) {
      String text = StandardCharsets.ISO_8859_1.decode(start.duplicate().flip()).toString();
      int end = text.indexOf("\r\n\r\n");
      if (end >= 0) {
        return text.substring(0, end);
      }
    }
    return "";
  }

  private static boolean hasKey(String head, String key) {
    Matcher given = KEY.matcher(head);
    return given.find()
        && MessageDigest.isEqual(
            given.group(1).getBytes(StandardCharsets.UTF_8), key.getBytes(StandardCharsets.UTF_8));
  }

  /** Sends what is in the buffer, and all that follows. An end on either side closes both. */
  private static void pass(SocketChannel from, ByteBuffer buffer, SocketChannel to) {
    try (from;
        to) {
      do {
        to.write(buffer.flip());
      } while (from.read(buffer.compact()) >= 0);
    } catch (IOException e) {
      // The other direction has ended.
    }
  }
}
