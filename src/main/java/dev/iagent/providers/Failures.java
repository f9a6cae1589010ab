package dev.iagent.providers;

import dev.iagent.core.ContextOverflowException;
import dev.iagent.core.IagentException;
import dev.iagent.core.Texts;
import dev.iagent.core.ToolsRefusedException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Puts what went wrong into a cause and a remedy, and says whether another try could help. */
final class Failures {
  static final String RUN_AGAIN = "Run the cell again in a moment.";

  private static final String CHECK_ADDRESS =
      "Check base_url, which usually ends in /v1, and protocol.";
  private static final int LONGEST_QUOTE = 500;

  private final Route route;

  Failures(Route route) {
    this.route = route;
  }

  static IagentException tooLarge(String limit) {
    return new IagentException(
        "The model's reply passed the limit of " + limit + ".",
        "Set max_tokens, or ask for less at a time.");
  }

  IagentException of(ApiError error, RetryAdvice advice) {
    if (error.isBilling()) {
      return new IagentException(
          report("The account for " + route.name() + " is out of credit or quota", error),
          "Add credit or raise the limit with the provider, or choose another model with %model.");
    }
    if (error.isBadKey()) {
      return badKey(error);
    }
    if (error.isOverflow()) {
      return new ContextOverflowException(
          report("The conversation is too long for " + route.name(), error));
    }
    if (error.refusesTools()) {
      return new ToolsRefusedException(report(route.name() + " takes no tools", error));
    }
    if (error.isUnknownModel()) {
      return new IagentException(
          report(route.url() + " has no model called " + route.model(), error),
          "Check the name, or on a local server pull or load it, and choose it with %model.");
    }
    if (advice.shouldRetry().orElse(error.mayPass())) {
      String what = error.status() == 429 ? " is at its rate limit" : " failed to answer";
      return new TransientFailure(report(route.name() + what, error), RUN_AGAIN, advice.delay());
    }
    return refusal(error);
  }

  IagentException of(IOException e) {
    String server = route.url().toString();
    if (e instanceof UnknownHostException) {
      return new TransientFailure(
          "The host of " + server + " was not found.", "Check the address and your network.");
    }
    if (e instanceof ConnectException || e instanceof NoRouteToHostException) {
      return new TransientFailure(
          "Could not connect to " + server + ": the connection was refused or has no route.",
          "Start the server, or check base_url and your network.");
    }
    String reason = quote(Objects.requireNonNullElse(e.getMessage(), "it was closed"));
    if (e instanceof SSLPeerUnverifiedException
        || (e instanceof SSLException && reason.matches("(?i).*(PKIX|plaintext|TLS packet).*"))) {
      return new IagentException(
          "No secure connection to " + server + " could be made: " + reason,
          "Use http:// for a server without TLS, or add its certificate to Java's trust store.");
    }
    if (e instanceof SocketTimeoutException) {
      return new TransientFailure(
          server + " did not answer in time.", "Check the server and your network.");
    }
    return new TransientFailure(
        "The connection to " + server + " was cut off before the reply was complete: " + reason,
        RUN_AGAIN);
  }

  IagentException cutOff() {
    return new TransientFailure(
        "The reply from " + route.name() + " was cut off or garbled before its end.", RUN_AGAIN);
  }

  IagentException notAReply(ApiError content) {
    String what = " answered, but not in the " + route.protocol().label() + " protocol";
    return new IagentException(report(route.url() + what, content), CHECK_ADDRESS);
  }

  // The server's words are left out, since they often show part of the key.
  private IagentException badKey(ApiError error) {
    ApiKey key = route.key();
    return key.isSet()
        ? new IagentException(
            route.url() + " refused the key in " + key.name() + status(error) + ".",
            "Check that the key is whole, current and meant for this server.")
        : new IagentException(
            route.url() + " wants a key" + status(error) + ".", "Set " + key.name() + ".");
  }

  private IagentException refusal(ApiError error) {
    if (error.status() / 100 == 3 || error.status() == 404 || error.status() == 405) {
      String what = error.status() < 400 ? " redirects elsewhere" : " has no such API or model";
      return new IagentException(report(route.url() + what, error), CHECK_ADDRESS);
    }
    return new IagentException(
        report(route.name() + " refused the request", error),
        error.status() == 403
            ? "Check that the key in " + route.key().name() + " may use this model from here."
            : "Check the settings with %config, or start afresh with %reset.");
  }

  private String report(String what, ApiError error) {
    return what + status(error) + (error.message().isBlank() ? "." : ": " + quote(error.message()));
  }

  private static String status(ApiError error) {
    return error.status() == 200 ? "" : " (HTTP " + error.status() + ")";
  }

  private String quote(String words) {
    String line = route.key().hideIn(words).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    String cut = Texts.cutEnd(line, LONGEST_QUOTE);
    return cut.matches(".*[.!?…。]") ? cut : cut + ".";
  }
}
