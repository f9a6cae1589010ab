package dev.iagent.util;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passwords that are also ordinary text, such as "postgres", and where one is the password. */
final class PlainPasswords {
  /** How far back a password's name is looked for. */
  static final int REACH = 160;

  // Five consonants in a row, or sixteen letters, were picked at random.
  private static final Pattern ORDINARY =
      Pattern.compile(
          "(?!.*(?i:[^aeiouy]{5}))(?:\\p{L}\\p{Ll}{0,14}|\\p{Lu}{1,15})|\\d{1,10}|lm-studio|not-needed");
  private static final Pattern STYLING =
      Pattern.compile(KeyReader.COLOUR + "|\\\\++(?=[\"'/])|\\*\\*|`");
  private static final Pattern QUOTE = Pattern.compile("&quot;|&#(?:34|39|x27);|[“‘「]");
  private static final String NAME =
      "(?:pass(?:word|wd|phrase)?|pwd|secret|token|credential|api.?key|[_-]key|auth|密码|口令|密钥)s?";
  private static final Pattern NAMED =
      Pattern.compile(
          ("(?i)(?:"
                  // DB_PASSWORD=, "password": and env["PASSWORD"] =
                  + "@(?<![a-z]{2}pass)(?:[_-]\\w++|\\d++)?(?:[\"']]?)?\\h*+(?::?=>?|[:：]|:-)\\h*+[\"']?"
                  // getenv("DB_PASSWORD", " and <password> and PASSWORD '
                  + "|[_-]@[\"'],\\h*+[\"']|<@>|@\\h++[\"']"
                  // --password, ENV DB_PASSWORD, .netrc and a sentence
                  + "|[_-]@\\h++|login\\h++\\S++\\h++password\\h++|@\\h*+(?:is\\h|[是为])\\h*+[\"']?"
                  // mysql -p, curl -u, .pgpass, SQL and a header
                  + "|\\h-p[\"']?|\\h(?:-u|--user)\\h*+[\"']?[^\\s:]++:|:(?:\\d++|\\*):[^\\s:]*+:[^\\s:]*+:"
                  + "|identified by\\h++[\"']|bearer\\h++)$")
              .replace("@", NAME));
  private static final Pattern LOGIN = Pattern.compile("(?:://|^|[\\s=\"'])[^\\s/:@]*+:$");
  private static final Pattern GOES_ON = Pattern.compile("[\\w(\\[]|[./-]\\w");

  private PlainPasswords() {}

  static boolean isOrdinary(String password) {
    return ORDINARY.matcher(password).matches();
  }

  /** Whether this text names a password, or is a login that lacks only its password. */
  static boolean mayFollow(String before) {
    String plain = plain(before);
    return NAMED.matcher(plain).find() || LOGIN.matcher(plain).find();
  }

  /** Whether a word is the password here, and not its user, its program or a variable in code. */
  static boolean standsAsOne(String before, String word, String after) {
    String plain = plain(before);
    if (after.startsWith("@") && LOGIN.matcher(plain).find()) {
      return true;
    }
    Matcher named = NAMED.matcher(plain);
    return !GOES_ON.matcher(after).lookingAt()
        && named.find()
        && !named.group().replace(" ", "").equals(word + "=");
  }

  private static String plain(String text) {
    String line = text.substring(text.lastIndexOf('\n') + 1);
    return QUOTE.matcher(STYLING.matcher(line).replaceAll("")).replaceAll("\"");
  }
}
