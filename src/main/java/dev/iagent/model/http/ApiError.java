package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Json;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An error as a server reported it, in any of the shapes that they use.
 *
 * @param status the HTTP status; for an error inside a 200, the one that it claims, if any
 * @param code the provider's name for it; empty if it has none
 * @param labels its type, code and the like, in one string
 */
record ApiError(int status, String message, String code, String labels) {
  private static final Pattern BILLING =
      words(
          "insufficient_quota|credit_balance|usage_limit_exceeded|spend_limit|billing_error"
              + "|insufficient.(balance|credits)|credit balance is too low|(crossed|exceeded).budget|budget.exceeded|余额不足|code=1008\\b"
              + "|PerDayPer");
  private static final Pattern OVERFLOW =
      words(
          "context.(length|window|size|limit).{0,40}exceed|exceed.{0,60}context.(length|window|size|limit)"
              + "|maximum (context|prompt) length|(prompt|input) (is )?too long|request_too_large"
              + "|input token count.{0,40}exceeds|reduce the length of the messages"
              + "|exceeded model token limit|range of input length|prompt exceeds max length"
              + "|(greater|longer) than the (model's )?context length|too large for model"
              + "|length of all messages is too long");
  private static final Pattern BAD_KEY =
      words(
          "authentication_error|invalid_api_key|api.key.(not valid|invalid|expired)"
              + "|(valid|incorrect) api key|code=(1004|2049)\\b");
  private static final Pattern NO_MODEL =
      words(
          "model_not_found|(unknown|invalid|no such) model|not a valid model|^model: "
              + "|model.{0,120}(not found|not exist)");
  private static final Pattern NO_TOOLS =
      words(
          "(not|n't) support (tool|function)|support tool use|tools param requires"
              + "|enable-auto-tool-choice|(unsupported|unknown|unrecognized) [\\w ]{0,30}\\W{1,4}tools\\b(?![.\\[])"
              + "|\\b(tools|tool (use|calls|calling)|function.call(s|ing)?)\\W{1,4}"
              + "((is|are) )?(currently )?(not (supported|enabled|allowed|permitted)|unsupported)");
  private static final Pattern OVER_ALLOWANCE = words("request too large.*tokens per min");
  // LM Studio says so with status 200.
  private static final Pattern WRONG_PATH = words("unexpected endpoint");
  private static final Pattern USE_RESPONSES =
      words("(use|only).{0,40}(v1/responses|responses (api|endpoint))");
  private static final Pattern PASSING =
      words("overloaded|server_error|api_error|rate.limit|unavailable|timeout|code=100[012]\\b");

  static boolean isIn(JsonNode event) {
    JsonNode error = event.path("error");
    return !error.isEmpty()
        || (error.isTextual() && !error.asText().isEmpty())
        || Set.of("error", "response.failed").contains(event.path("type").asText())
        || event.path("object").asText().equals("error")
        || event.path("choices").path(0).hasNonNull("error")
        || event.path("base_resp").path("status_code").asInt() != 0;
  }

  static ApiError of(int httpStatus, String body) {
    JsonNode json = Json.parseOrMissing(body);
    if (!json.isContainerNode()) {
      return new ApiError(httpStatus, withoutMarkup(body), "", "");
    }
    JsonNode root = json.isArray() ? json.path(0) : json;
    JsonNode error =
        Stream.of("/error", "/response/error", "/choices/0/error", "/base_resp", "/detail")
            .map(root::at)
            .filter(JsonNode::isObject)
            .findFirst()
            .orElse(root);
    int code = error.path("code").asInt(error.path("status_code").asInt());
    int status = httpStatus == 200 && code >= 400 && code < 600 ? code : httpStatus;
    String labels =
        Stream.of("/type", "/code", "/param", "/status", "/details/error_code")
            .map(field -> error.at(field).asText(""))
            .collect(Collectors.joining(" ", "", " code=" + code));
    // Only these tell Gemini's daily quota from its limit for a minute.
    String quotas = String.join(" ", error.findValuesAsText("quotaId"));
    String name =
        Stream.of("code", "type", "status")
            .map(error::path)
            .filter(JsonNode::isTextual)
            .map(JsonNode::asText)
            .findFirst()
            .orElse("");
    return new ApiError(status, messageOf(error), name, (labels + " " + quotas).strip());
  }

  boolean isBilling() {
    return status == 402 || says(BILLING);
  }

  boolean isOverflow() {
    return isOverAllowance() || (status != 429 && (status == 413 || says(OVERFLOW)));
  }

  /** One request is more than the account may send in a minute, so no wait helps. */
  boolean isOverAllowance() {
    return says(OVER_ALLOWANCE);
  }

  boolean isBadRequest() {
    return status == 400 || status == 415 || status == 422;
  }

  boolean isWrongPath() {
    return !pointsToResponses()
        && !refusesTools()
        && !isUnknownModel()
        && (status == 404 || status == 405 || says(WRONG_PATH));
  }

  boolean pointsToResponses() {
    return says(USE_RESPONSES);
  }

  boolean names(String field) {
    return says(Pattern.compile("\\b" + field + "\\b"));
  }

  boolean isBadKey() {
    return status == 401 || says(BAD_KEY);
  }

  boolean isUnknownModel() {
    return status < 429 && says(NO_MODEL);
  }

  boolean refusesTools() {
    return says(NO_TOOLS) && !pointsToResponses();
  }

  /** Groq makes an error of a malformed call, and the model's next try may be better. */
  boolean mayPass() {
    return Set.of(408, 409, 429).contains(status)
        || status >= 500
        || labels.contains("tool_use_failed")
        || (status == 200 && says(PASSING));
  }

  boolean says(Pattern pattern) {
    return pattern.matcher(message).find() || pattern.matcher(labels).find();
  }

  private static String messageOf(JsonNode error) {
    String message =
        Stream.of("message", "status_msg", "error", "detail", "msg")
            .map(error::path)
            .filter(JsonNode::isTextual)
            .map(JsonNode::asText)
            .findFirst()
            .orElseGet(error::toString);
    // OpenRouter's own message is only "Provider returned error".
    return (message + " " + error.path("metadata").path("raw").asText("")).strip();
  }

  // A proxy's page says all that matters in its title.
  private static String withoutMarkup(String body) {
    var title = words("<title>([^<]*)<").matcher(body);
    return (title.find() ? title.group(1) : body.replaceAll("<[^<>]*>", " ")).strip();
  }

  static Pattern words(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
