package dev.iagent.model.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.agent.Message;
import dev.iagent.agent.Part;
import dev.iagent.agent.Request;
import dev.iagent.model.http.Workarounds.Change;
import dev.iagent.model.http.Workarounds.Switch;
import dev.iagent.util.Text;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Guesses from a server's error what to change in the request. No table could say that of every
 * model on every server. A guess is kept only if the server then accepts, so a wrong one costs one
 * request.
 *
 * @param route where the refused request went
 * @param request what it held
 * @param clientsLimit its limit on tokens, if a client has set that
 * @param fields its fields, apart from the conversation
 */
record Refusals(
    ApiError error, Route route, Request request, @Nullable Integer clientsLimit, JsonNode fields) {
  private static final List<String> OUR_OWN =
      List.of("stream_options", "cache_control", "include", "top_p", "stop");
  private static final List<String> FROM_CODE =
      List.of(
          "seed", "frequency_penalty", "presence_penalty", "top_k", "top_p", "parallel_tool_calls");
  private static final Pattern ABOUT_FORMAT =
      ApiError.words(
          "response.?format|(text|output_config)\\.format|output.format|schema|json_object|mime.type");
  private static final List<String> FOR_THINKING =
      List.of("reasoning_effort", "chat_template_kwargs", "output_config", "reasoning", "thinking");
  private static final Pattern ABOUT_THINKING = ApiError.words("think|reasoning|effort");
  private static final Pattern ABOUT_PAST_THINKING =
      ApiError.words("signature|encrypted.content|thinking.{0,3}block|type .reasoning");
  // Not the "-vision" of a model's name, which any error may quote.
  private static final Pattern ABOUT_IMAGES =
      ApiError.words("image|(?<![-\\w])vision|multi.?modal|mmproj");
  private static final Pattern ABOUT_ONE_IMAGE =
      ApiError.words(
          "too (large|big|small|many)|exceed|dimension|pixel|decod|corrupt|(not|to) (process|load)"
              + "|(invalid|unsupported|valid) image\\b(?! (input|content))|format|media.type");

  /** {@code notice} is empty for a change that makes no difference to the user. */
  record Guess(List<? extends Change> changes, Text notice) {}

  Optional<Guess> guess() {
    // These errors name the field. They are tested first, since the tests below would misread them.
    Optional<Guess> named =
        error.status() < 429 ? limitName().or(this::limit).or(this::demand) : Optional.empty();
    if (named.isPresent()) {
      return named;
    }
    if (error.isBilling() || error.isBadKey() || error.isOverflow() || error.isUnknownModel()) {
      return Optional.empty();
    }
    // llama-server answers 500 to an image, and OpenRouter 404.
    if (error.says(ABOUT_IMAGES) && error.status() != 429 && images().isPresent()) {
      return images();
    }
    if (error.isWrongPath()) {
      return usualPath();
    }
    if (error.pointsToResponses()) {
      return responses();
    }
    if (error.refusesTools()) {
      return callsAsText();
    }
    if (!error.isBadRequest()) {
      return Optional.empty();
    }
    // The last two are tried whatever the error says, since many servers do not name the cause.
    return pastThinking()
        .or(this::schema)
        .or(this::option)
        .or(this::field)
        .or(this::images)
        .or(this::callsAsText);
  }

  private Optional<Guess> usualPath() {
    BaseUrl usual = route.atUsualPath().url();
    Text notice = Text.of("There is no API at {0}, so {1} is used.", route.url(), usual);
    return when(!usual.equals(route.url()), Switch.USUAL_PATH, notice);
  }

  private Optional<Guess> responses() {
    Text notice = Text.of("{0} asks for the responses protocol, so that is used.", route.name());
    boolean free = route.protocol() == Protocol.CHAT && route.options().protocol() == null;
    return when(free, Switch.RESPONSES, notice);
  }

  private Optional<Guess> limitName() {
    boolean renamed =
        fields.has(Workarounds.OLD_LIMIT)
            && route.protocol() == Protocol.CHAT
            && error.names(Workarounds.NEW_LIMIT);
    return when(renamed, Switch.NEW_LIMIT_NAME, Text.NONE);
  }

  private Optional<Guess> limit() {
    if (clientsLimit == null
        || !error.names("(max_?(completion_|output_?|[Oo]utput)?[Tt]okens|" + clientsLimit + ")")) {
      return Optional.empty();
    }
    return drop(List.of(clientsLimit), refused("max_tokens=" + clientsLimit));
  }

  private Optional<Guess> demand() {
    ToolDemand demand = ToolDemand.of(request);
    boolean blamed = (demand.forces() || demand.forbids()) && error.names("tool[_ ]choice");
    return when(
        blamed,
        Switch.DEMAND_IN_WORDS,
        Text.of("{0} refused tool_choice, so it is asked in words.", route.name()));
  }

  private Optional<Guess> schema() {
    Text notice = Text.of("{0} refused the schema, so it is given only in words.", route.name());
    return ReplyFormat.inWords(request)
        .filter(any -> error.says(ABOUT_FORMAT))
        .flatMap(schema -> drop(List.of(schema), notice));
  }

  private Optional<Guess> option() {
    return FROM_CODE.stream()
        .filter(name -> request.options().containsKey(name) && error.names(name))
        .findFirst()
        .flatMap(name -> drop(List.of(name), refused(name)));
  }

  private static Text refused(String field) {
    return Text.of("The model refused {0}, so it is left out.", field);
  }

  private Optional<Guess> field() {
    Stream<String> named =
        Stream.of(OUR_OWN, List.of("temperature"), FOR_THINKING)
            .flatMap(List::stream)
            .filter(error::names);
    Stream<String> meant = error.says(ABOUT_THINKING) ? FOR_THINKING.stream() : Stream.empty();
    return Stream.concat(named, meant).filter(fields::has).findFirst().flatMap(this::dropField);
  }

  private Optional<Guess> dropField(String name) {

    return drop(
        List.of(Map.entry(name, fields.get(name))),
        OUR_OWN.contains(name) ? Text.NONE : refused(name));
  }

  private Optional<Guess> images() {
    List<Part.Image> images = PlainText.imagesIn(request.messages());
    Text notice = Text.of("{0} refused an image, so those sent so far are left out.", route.name());
    return error.says(ABOUT_ONE_IMAGE)
        ? drop(images, notice)
        : when(!images.isEmpty(), Switch.NO_IMAGES, PlainText.notice(route));
  }

  private Optional<Guess> pastThinking() {
    List<Message.Raw> turns =
        request.messages().stream()
            .flatMap(m -> Stream.ofNullable(m instanceof Message.Assistant a ? a.raw() : null))
            .toList();
    Text notice = Text.of("{0} refused its earlier thinking, so that is left out.", route.name());
    return drop(error.says(ABOUT_PAST_THINKING) ? turns : List.of(), notice);
  }

  private Optional<Guess> callsAsText() {
    boolean hasCalls = request.messages().stream().anyMatch(Message.Result.class::isInstance);
    Text notice = Text.of("Earlier tool calls are sent as plain text.");
    return when(hasCalls && request.tools().isEmpty(), Switch.CALLS_AS_TEXT, notice);
  }

  private static Optional<Guess> when(boolean applies, Switch change, Text notice) {
    return applies ? Optional.of(new Guess(List.of(change), notice)) : Optional.empty();
  }

  private static Optional<Guess> drop(List<?> things, Text notice) {
    var guess = new Guess(things.stream().map(Workarounds.Drop::of).toList(), notice);
    return things.isEmpty() ? Optional.empty() : Optional.of(guess);
  }
}
