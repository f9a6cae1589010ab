package dev.iagent.settings;

import dev.iagent.core.Secrets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells keys and passwords from ordinary values, which must not be masked in a tool's output. */
final class Credentials {
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          "(?i)(api_?keys?|token|secret|passw(or)?d|passphrase|(^|_)(key|pass|pat|credentials?))"
              + "(_|\\d*$)");
  private static final Pattern NAME_OF_SOMETHING_ELSE =
      Pattern.compile(
          "(?i)_(file|path|dir|url|uri|endpoint|name|type|limit)$|^max_|public_key|^git_config_key");
  // A long run of base64 that starts with a slash is a key all the same.
  private static final Pattern PATH =
      Pattern.compile("(?![A-Za-z0-9+/=]{40,}$)(~|\\.{1,2}|[A-Za-z]:)?[/\\\\].*");
  private static final Pattern IN_URL =
      Pattern.compile(
          "(?i)(://[^\\s/:@]*+:(?=[^\\s/]*@)|[?&](?:api[-_]?key|key|token|password)=)"
              + "((?<=:)[^\\s/]*(?=@)|[^\\s&]++)");
  // A proxy's address may lack its scheme, and its password may hold a slash.
  private static final Pattern PROXY_LOGIN = Pattern.compile("(?:\\w+://)?+[^:]*+:(.*)@[^@]*");
  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?i)(sk-)?(your[-_ ].*(key|here).*|<.*>|x{3,}|\\.{3}|change[-_]?me)");
  private static final Pattern LOOSE_LINE =
      Pattern.compile("(?m)^\\h*+(?:export\\h++)?([\\w-]++)\\h*+[:=：]\\h*+[\"']?([^\\s\"']++)");

  private Credentials() {}

  /** Adds whatever is secret in one variable or setting. */
  static void learn(String name, String value, Secrets secrets) {
    if (isSecretName(name) && !isPlaceholder(value) && !PATH.matcher(value).matches()) {
      secrets.add(value.strip());
    }
    IN_URL.matcher(value).results().forEach(found -> secrets.add(found.group(2)));
    Matcher login = PROXY_LOGIN.matcher(value.strip());
    if (name.endsWith("_PROXY") && login.matches()) {
      secrets.add(login.group(1));
    }
  }

  /** Adds the keys that can be made out in a file that does not parse. */
  static void learnFromBroken(String text, Secrets secrets) {
    LOOSE_LINE.matcher(text).results().forEach(it -> learn(it.group(1), it.group(2), secrets));
  }

  static boolean isSecretName(String name) {
    String words = name.replace('-', '_');
    return SECRET_NAME.matcher(words).find() && !NAME_OF_SOMETHING_ELSE.matcher(words).find();
  }

  /** Whether this is what an example file has in place of a key. */
  static boolean isPlaceholder(String value) {
    return PLACEHOLDER.matcher(value.strip()).matches();
  }

  /** Hides the passwords in URLs, even those too short for {@link Secrets} to look for. */
  static String maskInUrls(String text) {
    return IN_URL.matcher(text).replaceAll("$1" + Matcher.quoteReplacement(Secrets.MASK));
  }
}
