package dev.iagent.util.net;

import dev.iagent.util.Cancellation;
import dev.iagent.util.IagentException;
import dev.iagent.util.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import okhttp3.Call;
import okhttp3.Response;

/** Sends a request so that an interrupt, or the call's timeout, ends the wait at any stage. */
public final class Sender {
  private static final Executor THREADS =
      Executors.newCachedThreadPool(task -> Threads.unstarted("request", task));

  /** Reads a response, on the caller's thread. */
  public interface Handler<T> {
    T handle(Response response) throws IOException;
  }

  private Sender() {}

  /** An interrupt while it waits or reads is an {@link IOException} too. */
  public static <T> T send(Call call, Cancellation cancellation, Handler<T> handler)
      throws IOException {
    try (var unused = cancellation.onCancel(call::cancel);
        Response response = open(call, cancellation)) {
      return handler.handle(response);
    }
  }

  /** Waits only until the response begins. The caller reads and closes it. */
  public static Response open(Call call, Cancellation cancellation) throws IOException {
    cancellation.throwIfCancelled();
    var answer = new CompletableFuture<Response>();
    long limit = call.timeout().timeoutNanos();
    try (var unused =
        cancellation.onCancel(() -> answer.completeExceptionally(new IOException("cancelled")))) {
      // On a thread of its own, because looking up a host name cannot be cancelled.
      THREADS.execute(() -> execute(call, answer));
      return (limit > 0 ? answer.orTimeout(limit, TimeUnit.NANOSECONDS) : answer).join();
    } catch (CompletionException e) {
      call.cancel();
      if (e.getCause() instanceof TimeoutException) {
        throw new InterruptedIOException("timeout");
      }
      if (e.getCause() instanceof IagentException explained) {
        throw explained;
      }
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }

  private static void execute(Call call, CompletableFuture<Response> answer) {
    try {
      Response response = call.execute();
      if (!answer.complete(response)) {
        response.close();
      }
    } catch (IOException | RuntimeException e) {
      answer.completeExceptionally(e);
    }
  }
}
