package dev.iagent.tool.interpreters;

import dev.iagent.util.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import okio.Buffer;
import okio.Okio;
import okio.Pipe;

/** A client's connection to a child, as a socket of the kernel's. TLS can be laid only on that. */
final class RelayedSocket extends Socket {
  private static final int PIECE = 1 << 16;
  private static final int PIECES_UNDER_WAY = 64;

  final Cancellation hungUp = new Cancellation();
  private final Pipe received = new Pipe(PIECE * (long) PIECES_UNDER_WAY);
  private final InputStream in = Okio.buffer(received.source()).inputStream();
  // Else a fast download would pile up in memory, ahead of a slow reader.
  private final Semaphore room = new Semaphore(PIECES_UNDER_WAY);
  private final Consumer<byte[]> toClient;

  /** {@code toClient} takes pieces, and an empty one at the end. */
  RelayedSocket(Consumer<byte[]> toClient) {
    this.toClient = toClient;
  }

  void receive(byte[] bytes) throws IOException {
    received.sink().write(new Buffer().write(bytes), bytes.length);
  }

  /** The client has been given more pieces. A child says so after every 16. */
  void taken(int pieces) {
    room.release(Math.max(0, Math.min(pieces, PIECES_UNDER_WAY)));
  }

  void hangUp() {
    hungUp.cancel();
    received.cancel();
    room.release();
  }

  @Override
  public InputStream getInputStream() {
    return in;
  }

  @Override
  public OutputStream getOutputStream() {
    return new OutputStream() {
      @Override
      public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int start, int length) throws IOException {
        for (int at = start; at < start + length; at += PIECE) {
          send(Arrays.copyOfRange(bytes, at, Math.min(at + PIECE, start + length)));
        }
      }
    };
  }

  private void send(byte[] piece) throws IOException {
    room.acquireUninterruptibly();
    if (hungUp.isCancelled()) {
      room.release();
      throw new IOException("The client has hung up.");
    }
    toClient.accept(piece);
  }

  @Override
  public boolean isConnected() {
    return true;
  }

  @Override
  public void shutdownInput() {}

  @Override
  public void shutdownOutput() {}

  @Override
  public synchronized void close() throws IOException {
    hangUp();
    toClient.accept(new byte[0]);
    super.close();
  }
}
