package dev.iagent.model.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.util.Threads;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.Headers;
import okio.Buffer;
import okio.BufferedSink;
import okio.BufferedSource;
import okio.Okio;

/** The server's end of one HTTP/1.1 connection. The JDK's server cannot take a CONNECT. */
final class HttpLink {
  private static final int PIECE = 1 << 16;
  private static final int MAX_HEAD = 100_000;
  private static final int TLS_HANDSHAKE = 0x16;
  private static final Pattern NAME = Pattern.compile("[!-~]+");
  private static final Pattern FIRST_LINE = Pattern.compile("([A-Z-]+) (\\S+) HTTP/1\\.[01]");

  /** {@code target} is a path, a whole address, or for CONNECT a host and a port. */
  record Head(String method, String target, Headers headers) {
    boolean has(String header, String value) {
      return value.equalsIgnoreCase(headers.get(header));
    }
  }

  private final Socket socket;
  private final BufferedSource in;
  private final BufferedSink out;

  HttpLink(Socket socket) throws IOException {
    this.socket = socket;
    this.in = Okio.buffer(Okio.source(socket.getInputStream()));
    this.out = Okio.buffer(Okio.sink(new BufferedOutputStream(socket.getOutputStream(), PIECE)));
  }

  /** Waits for another request. */
  boolean hasNext() throws IOException {
    return !socket.isClosed() && !in.exhausted();
  }

  Head readHead() throws IOException {
    Matcher first = FIRST_LINE.matcher(in.readUtf8LineStrict(MAX_HEAD));
    if (!first.matches()) {
      throw new ProtocolException("This is not HTTP/1.1.");
    }
    return new Head(first.group(1), first.group(2), readHeaders());
  }

  /**
   * Empty if the body is too long. It is still read to its end, or the client would not get the
   * error.
   */
  Optional<byte[]> readBody(Head head, int limit) throws IOException {
    if (head.has("Expect", "100-continue")) {
      start(100, "Continue", Headers.of());
    }
    var body = new Buffer();
    boolean fits = true;
    boolean inChunks = head.has("Transfer-Encoding", "chunked");
    long size =
        inChunks
            ? chunkSize()
            : size(Objects.requireNonNullElse(head.headers().get("Content-Length"), "0"), 10);
    while (size > 0) {
      fits &= size <= limit - body.size();
      if (fits) {
        in.readFully(body, size);
      } else {
        in.skip(size);
      }
      in.skip(inChunks ? 2 : 0);
      size = inChunks ? chunkSize() : 0;
    }
    if (inChunks) {
      readHeaders();
    }
    return fits ? Optional.of(body.readByteArray()) : Optional.empty();
  }

  /** Sends a response's head, with no word on the length of its body. */
  void start(int status, String reason, Headers headers) throws IOException {
    writeHead(status, reason, headers);
    out.flush();
  }

  void send(int status, String reason, Headers headers, byte[] body) throws IOException {
    writeHead(
        status,
        reason,
        headers.newBuilder().set("Content-Length", Integer.toString(body.length)).build());
    out.write(body).flush();
  }

  /** Ends the connection with an error. It is in the first line too, as clients show only that. */
  void refuse(int status, String message, String... headers) throws IOException {
    Headers all =
        Headers.of(headers)
            .newBuilder()
            .add("Content-Type: text/plain; charset=utf-8")
            .add("Connection: close")
            .build();
    send(status, message, all, message.getBytes(UTF_8));
    close();
  }

  /** Sends a piece of a body that is in chunks. An empty one ends it. */
  void sendChunk(byte[] piece) throws IOException {
    out.writeHexadecimalUnsignedLong(piece.length)
        .writeUtf8("\r\n")
        .write(piece)
        .writeUtf8("\r\n")
        .flush();
  }

  void sendBytes(byte[] piece) throws IOException {
    out.write(piece).flush();
  }

  /** What the client says inside its CONNECT, which need not be TLS. */
  HttpLink inside(Supplier<SSLSocketFactory> sockets) throws IOException {
    if (in.peek().readByte() != TLS_HANDSHAKE) {
      return this;
    }
    var taken = new ByteArrayInputStream(in.getBuffer().readByteArray());
    return new HttpLink(sockets.get().createSocket(socket, taken, /* autoClose= */ true));
  }

  /** Carries bytes both ways, until either side ends. */
  void join(InputStream from, OutputStream to, Runnable end) throws IOException {
    Threads.start(
        "proxy-upload",
        () -> {
          copy(in.inputStream(), to);
          end.run();
        });
    copy(from, socket.getOutputStream());
    close();
  }

  void close() throws IOException {
    socket.close();
  }

  private static void copy(InputStream from, OutputStream to) {
    var bytes = new byte[PIECE];
    try {
      for (int length = from.read(bytes); length >= 0; length = from.read(bytes)) {
        to.write(bytes, 0, length);
        to.flush();
      }
    } catch (IOException e) {
      // One side has hung up.
    }
  }

  private void writeHead(int status, String reason, Headers headers) throws IOException {
    out.writeUtf8("HTTP/1.1 " + status + " " + reason.replaceAll("[^ -~]", " ") + "\r\n");
    for (int i = 0; i < headers.size(); i++) {
      out.writeUtf8(headers.name(i) + ": " + headers.value(i) + "\r\n");
    }
    out.writeUtf8("\r\n");
  }

  private Headers readHeaders() throws IOException {
    var headers = new Headers.Builder();
    int left = MAX_HEAD;
    for (String line = in.readUtf8LineStrict(left);
        !line.isEmpty();
        line = in.readUtf8LineStrict(left)) {
      String[] parts = line.split(":", 2);
      if (parts.length < 2 || !NAME.matcher(parts[0]).matches()) {
        throw new ProtocolException("A header has no name.");
      }
      headers.addUnsafeNonAscii(parts[0], parts[1]);
      left -= line.length();
    }
    return headers.build();
  }

  private long chunkSize() throws IOException {
    return size(in.readUtf8LineStrict(MAX_HEAD).split(";", 2)[0], 16);
  }

  private static long size(String digits, int radix) throws ProtocolException {
    if (!digits.matches(radix == 10 ? "\\d{1,15}" : "\\p{XDigit}{1,15}")) {
      throw new ProtocolException("A length is not a number.");
    }
    return Long.parseLong(digits, radix);
  }
}
