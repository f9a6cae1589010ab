package dev.iagent.model.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.iagent.util.Credentials;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.Request;
import okio.ByteString;

/** The keys and cookies of one request and its response, which a recording must not hold. */
final class PageKeys {
  private static final Pattern NAME_OF_KEY =
      Pattern.compile(
          "(?i).*((api|app|access|auth|secret|private|subscription|client|session|refresh)[-_]?(key|token)"
              + "|secret|passw(or)?d|passphrase|credentials?|authorization)|id_token|pwd");
  // These may as well say what is asked for, as ?key=colour does.
  private static final Pattern NAME_OF_EITHER =
      Pattern.compile(
          "(?i)(?!.*(page|next|continuation)).*(key|token|signature|session[-_]?id)|appid|sig|sid");
  private static final Pattern RANDOM =
      Pattern.compile("(?=\\p{Alpha}*+\\d)(?=\\d*+\\p{Alpha})\\p{Alnum}{12}");
  private static final Pattern FIELD = Pattern.compile("(?:^|[?&#])([\\w-]++)=([^&#>\\s]++)");

  private final Secrets known;
  private final Secrets carried = new Secrets();
  private final List<String> passwords;

  PageKeys(Request request, String body, Secrets known) {
    this.known = known;
    learn(request.headers());
    learnFields(request.url().toString());
    learnBody(body);
    String headers = request.headers().toMultimap().values().toString();
    this.passwords = known.ordinaryIn(request.url() + headers + body + login(request));
  }

  static boolean isKeyByName(String name) {
    return NAME_OF_KEY.matcher(name).matches();
  }

  static boolean mayBeKey(String name) {
    return isKeyByName(name) || NAME_OF_EITHER.matcher(name).matches();
  }

  static boolean isKey(String name, String value) {
    return isKeyByName(name) || (mayBeKey(name) && isRandom(value));
  }

  static boolean isRandom(String value) {
    return RANDOM.matcher(value).find();
  }

  void learn(Headers headers) {
    headers
        .toMultimap()
        .forEach((name, values) -> values.forEach(value -> learnHeader(name, value)));
  }

  /** From JSON, or from a form, which has no spaces. */
  void learnBody(String body) {
    learnJson("", Json.parseOrMissing(body));
    if (body.strip().chars().noneMatch(Character::isWhitespace)
        && !body.startsWith("{")
        && !body.startsWith("[")) {
      learnFields(body);
    }
  }

  /** Masks the keys that the kernel knows, which are the same for every request. */
  String maskKnown(String text) {
    String masked = known.mask(text).replace(Credentials.STAND_IN, Secrets.MASK);
    return passwords.stream()
        .reduce(masked, (rest, password) -> rest.replace(password, Secrets.MASK));
  }

  String maskAll(String text) {
    return carried.mask(maskKnown(text));
  }

  private void learnHeader(String name, String value) {
    switch (name) {
      case "cookie" -> Stream.of(value.split(";")).forEach(this::learnCookie);
      case "set-cookie" -> learnCookie(value.split(";", 2)[0]);
      case "location", "link" -> learnFields(value);
      default -> {
        Credentials.learn(name, value, carried);
        carried.add(mayBeKey(name) ? value : "");
      }
    }
  }

  private void learnCookie(String cookie) {
    carried.add(cookie.substring(cookie.indexOf('=') + 1).strip());
  }

  private void learnFields(String text) {
    FIELD
        .matcher(text)
        .results()
        .filter(field -> isKey(field.group(1), field.group(2)))
        .forEach(field -> Credentials.learnEscaped(field.group(2), carried));
  }

  private void learnJson(String name, JsonNode value) {
    value.forEachEntry(this::learnJson);
    if (value.isArray()) {
      value.forEach(each -> learnJson(name, each));
    } else if (value.isTextual() && isKey(name, value.asText())) {
      carried.add(value.asText());
    }
  }

  private static String login(Request request) {
    String coded = String.valueOf(request.header("Authorization")).replaceFirst("^Basic ", "");
    return Optional.ofNullable(ByteString.decodeBase64(coded)).map(ByteString::utf8).orElse("");
  }
}
