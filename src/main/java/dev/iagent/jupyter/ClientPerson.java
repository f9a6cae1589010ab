package dev.iagent.jupyter;

import dev.iagent.core.Cancellation;
import dev.iagent.core.Person;
import io.github.spencerpark.jupyter.messages.MessageType;
import io.github.spencerpark.jupyter.messages.reply.InputReply;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** The person at the client that sent a cell, reached through the stdin socket. */
record ClientPerson(Channel stdin, Incoming request, Cancellation cancellation) implements Person {
  private static final int POLL_MILLIS = 50;

  @Override
  public boolean isPresent() {
    return true;
  }

  @Override
  public String ask(String prompt, Echo echo) {
    synchronized (stdin) {
      cancellation.throwIfCancelled();
      stdin.drain(); // A late answer to an interrupted question must not answer this one.
      while (!trySend(Map.of("prompt", prompt, "password", echo == Echo.HIDDEN))) {
        cancellation.sleep(Duration.ofMillis(POLL_MILLIS));
      }
      return awaitAnswer();
    }
  }

  private boolean trySend(Map<String, ?> question) {
    try {
      stdin.send(request, MessageType.INPUT_REQUEST, question);
      return true;
    } catch (ZMQException e) {
      if (e.getErrorCode() == ZMQ.Error.EHOSTUNREACH.getCode()) {
        return false;
      }
      throw e;
    }
  }

  private String awaitAnswer() {
    while (true) {
      cancellation.throwIfCancelled();
      Optional<String> answer =
          stdin
              .receive(POLL_MILLIS)
              .filter(reply -> reply.type().equals(MessageType.INPUT_REPLY))
              .map(reply -> reply.content(InputReply.class).getValue());
      if (answer.isPresent()) {
        return answer.get();
      }
    }
  }
}
