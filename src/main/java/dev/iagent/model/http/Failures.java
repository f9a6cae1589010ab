package dev.iagent.model.http;

import dev.iagent.agent.ContextOverflowException;
import dev.iagent.agent.ProviderError;
import dev.iagent.agent.Request;
import dev.iagent.agent.ToolsRefusedException;
import dev.iagent.model.api.ClientNeeds;
import dev.iagent.util.IagentException;
import dev.iagent.util.Json;
import dev.iagent.util.Template;
import dev.iagent.util.Text;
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
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.Headers;
import okhttp3.HttpUrl;

/** Puts what went wrong into a cause and a remedy, and says whether another try could help. */
record Failures(Route route, Request request, Network network) {
  private static final Text CHECK_ADDRESS =
      Text.of("Check base_url, which usually ends in /v1, and protocol.");
  private static final int MAX_QUOTE_LENGTH = 500;

  static IagentException tooLarge(@Template String limit, int amount) {
    return new IagentException(
        "The model's reply passed the limit of {0}.",
        "Set max_tokens, or ask for less at a time.", Text.of(limit, amount));
  }

  /** The response's headers and body may say whether and when to try again. */
  IagentException of(ApiError error, Headers headers, String body) {
    IagentException failure = explained(error, headers, body);
    // An error may come inside a stream that began well.
    int status =
        error.status() >= 400 ? error.status() : failure instanceof TransientFailure ? 500 : 400;
    boolean overflows = error.isOverflow() && !error.isOverAllowance();
    String code =
        overflows ? ProviderError.OVERFLOW : Texts.cutEnd(route.hideSecretsIn(error.code()), 80);
    return new ProviderError(status, code).causing(failure);
  }

  private IagentException explained(ApiError error, Headers headers, String body) {
    String name = route.name();
    if (error.isBilling()) {
      return new IagentException(
          report(error, "The account for {0} is out of credit or quota", name),
          Text.of(
              "Add credit or raise the limit with the provider, or choose another model with %model."));
    }
    if (error.isBadKey()) {
      return badKey(error);
    }
    if (error.isOverAllowance()) {
      // A summary may still bring the request under the limit.
      return new ContextOverflowException(
          report(error, "The request is more than this account may send in a minute"),
          Text.of(
              "Send less, with %reset, %agent --tools or a lower max_tokens; or raise the account's"
                  + " limit, or choose another model with %model."));
    }
    if (error.isOverflow()) {
      Text problem = report(error, "The conversation is too long for {0}", name);
      return isOfClient()
          ? new ContextOverflowException(
              problem,
              Text.of("Send fewer or shorter messages, or use a model with a larger context."))
          : new ContextOverflowException(problem);
    }
    if (error.pointsToResponses() && route.protocol() != Protocol.RESPONSES) {
      return new IagentException(
          report(error, "{0} needs the responses protocol", name),
          Text.of(
              "Run %config protocol=responses if the server has it, or choose another model with %model."));
    }
    if (error.refusesTools() && !request.tools().isEmpty()) {
      return new ToolsRefusedException(report(error, "{0} takes no tools", name));
    }
    if (error.isUnknownModel()) {
      return new IagentException(
          report(error, "{0} has no model called {1}", route.url(), route.model()),
          Text.of(
              "Check the name, or on a local server pull or load it, and choose it with %model."));
    }
    String shouldRetry = headers.get("x-should-retry");
    if (shouldRetry == null ? error.mayPass() : Boolean.parseBoolean(shouldRetry)) {
      boolean limited = error.status() == 429;
      Text problem =
          report(error, limited ? "{0} is at its rate limit" : "{0} failed to answer", name);
      var failure = new TransientFailure(problem, TransientFailure.RUN_AGAIN);
      failure.askedDelay = RetryAfter.in(headers).or(() -> googlesDelay(body)).orElse(null);
      failure.rateLimit = limited;
      return failure;
    }
    return refusal(error);
  }

  IagentException of(IOException e) {
    if (e instanceof NetworkFailure failure) {
      IagentException said = failure.explained();
      return failure.mayPass() ? new TransientFailure(said.problem(), said.remedy()) : said;
    }
    BaseUrl server = route.url();
    if (e instanceof UnknownHostException) {
      return new TransientFailure(
          Text.of("The host of {0} was not found.", server),
          Text.of("Check the address and your network. If that needs a proxy, set HTTPS_PROXY."));
    }
    if (e instanceof ConnectException || e instanceof NoRouteToHostException) {
      return new TransientFailure(
          Text.of("Could not connect to {0}: the connection was refused or has no route.", server),
          Text.of("Start the server, or check base_url and your network."));
    }
    Text reason =
        e.getMessage() == null ? Text.of("it was closed.") : Text.verbatim(quote(e.getMessage()));
    if (e instanceof SSLPeerUnverifiedException
        || (e instanceof SSLException
            && reason.english().matches("(?i).*(PKIX|plaintext|TLS packet).*"))) {
      return new IagentException(
          Text.of("No secure connection to {0} could be made: {1}", server, reason),
          Text.of(
              "Use http:// for a server without TLS, or else the name that its certificate has."));
    }
    if (e instanceof SocketTimeoutException) {
      return new TransientFailure(
          Text.of("{0} did not answer in time.", server),
          Text.of("Check the server and your network. If that needs a proxy, set HTTPS_PROXY."));
    }
    return new TransientFailure(
        "The connection to {0} was cut off before the reply was complete: {1}", server, reason);
  }

  IagentException cutOff() {
    return new TransientFailure(
        "The reply from {0} was cut off or garbled before its end.", route.name());
  }

  IagentException notAReply(ApiError content) {
    String protocol = route.protocol().label();
    return new IagentException(
        report(content, "{0} answered, but not in the {1} protocol", route.url(), protocol),
        CHECK_ADDRESS);
  }

  private static Optional<Duration> googlesDelay(String body) {
    String seconds = Json.parseOrMissing(body).findPath("retryDelay").asText();
    return RetryAfter.duration(seconds.replaceFirst("s$", ""), 1000);
  }

  // The server's words are left out, since they often show part of the key.
  private IagentException badKey(ApiError error) {
    ApiKey key = route.key();
    return new IagentException(
        key.isSet() ? "{0} refused the key in {1}{2}." : "{0} wants a key{2}.",
        key.isSet()
            ? "Check that the key is whole, current and meant for this server."
            : "Set {1}.",
        route.url(),
        key.name(),
        status(error));
  }

  private IagentException refusal(ApiError error) {
    boolean moved = error.status() / 100 == 3;
    if (moved || error.isWrongPath()) {
      Text problem =
          report(
              error,
              moved ? "{0} redirects elsewhere" : "{0} has no such API or model",
              route.url());
      return new IagentException(problem, CHECK_ADDRESS);
    }
    return new IagentException(
        report(error, "{0} refused the request", route.name()), remedy(error));
  }

  /** Offers only what could change this request. */
  private Text remedy(ApiError error) {
    if (error.status() == 403) {
      return Text.of("Check that the key in {0} may use this model from here.", route.key().name());
    }
    if (error.names("max_(completion_|output_)?tokens")) {
      return Text.of("Set max_tokens within the model's limits, with %config.");
    }
    Text tools = Text.of("If it takes no tools, use %agent --tools none.");
    Text past = Text.of("If it objects to an earlier message, %reset.");
    return Text.of("Check model, base_url and the other settings with %config.")
        .then(request.tools().isEmpty() || isOfClient() ? Text.NONE : tools)
        .then(request.messages().size() > 1 && !isOfClient() ? past : Text.NONE);
  }

  /**
   * Whether a provider's client sent the request. No magic can then change its tools or messages.
   */
  private boolean isOfClient() {
    return ClientNeeds.of(request).isPresent();
  }

  /** A clause of ours, then the status and the server's words. */
  private Text report(ApiError error, @Template String clause, Object... arguments) {
    Text what = Text.join("", List.of(Text.of(clause, arguments), status(error)));
    return Text.of(error.message().isBlank() ? "{0}." : "{0}: {1}", what, quote(error.message()));
  }

  // Without TLS the status may be the proxy's own, so name the proxy.
  private Text status(ApiError error) {
    Text status =
        Optional.ofNullable(HttpUrl.parse(route.url().origin()))
            .filter(url -> !url.isHttps())
            .flatMap(network::proxyFor)
            .map(
                proxy ->
                    Text.of(" (HTTP {0}, through the proxy {1})", error.status(), proxy.text()))
            .orElse(Text.of(" (HTTP {0})", error.status()));
    return error.status() == 200 ? Text.NONE : status;
  }

  private String quote(String words) {
    String line = route.hideSecretsIn(words).replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    String cut = Texts.cutEnd(line, MAX_QUOTE_LENGTH);
    return cut.matches(".*[.!?…。]") ? cut : cut + ".";
  }
}
