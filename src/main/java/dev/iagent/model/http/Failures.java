package dev.iagent.model.http;

import dev.iagent.agent.ContextOverflowException;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolsRefusedException;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Texts;
import dev.iagent.util.net.Network;
import dev.iagent.util.net.NetworkFailure;
import dev.iagent.util.net.RetryAfter;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Headers;
import okhttp3.HttpUrl;

/** Puts what went wrong into a cause and a remedy, and says whether another try could help. */
record Failures(Route route, Request request, Network network) {
  static final String RUN_AGAIN = "Run the cell again in a moment.";

  private static final String CHECK_ADDRESS =
      "Check base_url, which usually ends in /v1, and protocol.";
  private static final int MAX_QUOTE_LENGTH = 500;

  static IagentException tooLarge(String limit) {
    return new IagentException(
        "The model's reply passed the limit of " + limit + ".",
        "Set max_tokens, or ask for less at a time.");
  }

  /** The response's headers and body may say whether and when to try again. */
  IagentException of(ApiError error, Headers headers, String body) {
    if (error.isBilling()) {
      return new IagentException(
          report("The account for " + route.name() + " is out of credit or quota", error),
          "Add credit or raise the limit with the provider, or choose another model with %model.");
    }
    if (error.isBadKey()) {
      return badKey(error);
    }
    if (error.isOverAllowance()) {
      // A summary may still bring the request under the limit.
      return new ContextOverflowException(
          report("The request is more than this account may send in a minute", error),
          "Send less, with %reset, %agent --tools or a lower max_tokens; or raise the account's"
              + " limit, or choose another model with %model.");
    }
    if (error.isOverflow()) {
      return new ContextOverflowException(
          report("The conversation is too long for " + route.name(), error));
    }
    if (error.pointsToResponses() && route.protocol() != Protocol.RESPONSES) {
      return new IagentException(
          report(route.name() + " needs the responses protocol", error),
          "Run %config protocol=responses if the server has it, or choose another model with"
              + " %model.");
    }
    if (error.refusesTools() && !request.tools().isEmpty()) {
      return new ToolsRefusedException(report(route.name() + " takes no tools", error));
    }
    if (error.isUnknownModel()) {
      return new IagentException(
          report(route.url() + " has no model called " + route.model(), error),
          "Check the name, or on a local server pull or load it, and choose it with %model.");
    }
    String shouldRetry = headers.get("x-should-retry");
    if (shouldRetry == null ? error.mayPass() : Boolean.parseBoolean(shouldRetry)) {
      boolean limited = error.status() == 429;
      String what = limited ? " is at its rate limit" : " failed to answer";
      Duration delay = RetryAfter.in(headers).or(() -> googlesDelay(body)).orElse(null);
      return new TransientFailure(report(route.name() + what, error), RUN_AGAIN, delay, limited);
    }
    return refusal(error);
  }

  IagentException of(IOException e) {
    if (e instanceof NetworkFailure failure) {
      IagentException said = failure.explained();
      return failure.mayPass() ? new TransientFailure(said.problem(), said.remedy()) : said;
    }
    String server = route.url().toString();
    if (e instanceof UnknownHostException) {
      return new TransientFailure(
          "The host of " + server + " was not found.",
          "Check the address and your network. If that needs a proxy, set HTTPS_PROXY.");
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
          "Use http:// for a server without TLS, or else the name that its certificate has.");
    }
    if (e instanceof SocketTimeoutException) {
      return new TransientFailure(
          server + " did not answer in time.",
          "Check the server and your network. If that needs a proxy, set HTTPS_PROXY.");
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

  private static Optional<Duration> googlesDelay(String body) {
    String seconds = Json.parseOrMissing(body).findPath("retryDelay").asText();
    return RetryAfter.duration(seconds.replaceFirst("s$", ""), 1000);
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
    if (error.status() / 100 == 3 || error.isWrongPath()) {
      String what =
          error.status() / 100 == 3 ? " redirects elsewhere" : " has no such API or model";
      return new IagentException(report(route.url() + what, error), CHECK_ADDRESS);
    }
    return new IagentException(report(route.name() + " refused the request", error), remedy(error));
  }

  /** Offers only what could change this request. */
  private String remedy(ApiError error) {
    if (error.status() == 403) {
      return "Check that the key in " + route.key().name() + " may use this model from here.";
    }
    if (error.names("max_(completion_|output_)?tokens")) {
      return "Set max_tokens within the model's limits, with %config.";
    }
    return "Check model, base_url and the other settings with %config."
        + (request.tools().isEmpty() ? "" : " If it takes no tools, use %agent --tools none.")
        + (request.messages().size() > 1 ? " If it objects to an earlier message, %reset." : "");
  }

  private String report(String what, ApiError error) {
    return what + status(error) + (error.message().isBlank() ? "." : ": " + quote(error.message()));
  }

  // Without TLS, there is no telling the proxy's own answer from the server's.
  private String status(ApiError error) {
    String way =
        Optional.ofNullable(HttpUrl.parse(route.url().origin()))
            .filter(url -> !url.isHttps())
            .flatMap(network::proxyFor)
            .map(proxy -> ", through the proxy " + proxy)
            .orElse("");
    return error.status() == 200 ? "" : " (HTTP " + error.status() + way + ")";
  }

  private String quote(String words) {
    String line = route.hideSecretsIn(words).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    String cut = Texts.cutEnd(line, MAX_QUOTE_LENGTH);
    return cut.matches(".*[.!?…。]") ? cut : cut + ".";
  }
}
