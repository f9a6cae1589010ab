package dev.iagent.util;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one test of what is a key or a password, and not an ordinary value. */
public final class Credentials {
  /** What a key variable holds when code needs one to be set, and no real key. */
  public static final String STAND_IN = "iagent-stand-in-for-a-key";

  // Whole words only, so that KEYBOARD, MONKEY and TOKENIZERS_PARALLELISM are ordinary.
  private static final Pattern SECRET_WORD =
      Pattern.compile(
          "(?i)((?<!mon|tur|hot)keys?|token|(api|access|auth)_?tokens|secrets?|passw(or)?d|passphrase|credentials?|(^|_)(pass|pat|cookies?))\\d*(_|$)|_pwd$|(^|_)auth(orization)?$");
  private static final Pattern PASSWORD_NAME = Pattern.compile("(?i)(pass(w(or)?d)?|_pwd)$");
  private static final Pattern SWITCH = Pattern.compile("(?i)true|false|yes|off|none|null");
  private static final Pattern BROKEN_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
  private static final Pattern AFTER_SCHEME = Pattern.compile("(?i)\\b(?:Bearer|Basic)\\h+(\\S+)");
  private static final Pattern NAME_OF_SOMETHING_ELSE =
      Pattern.compile(
          "(?i)_(file|path|dir|url|uri|endpoint|name|type|limit)$|^max_|(public|cache|sort|partition|primary|routing)_key");
  // A long run of base64 that starts with a slash is a key all the same.
  private static final Pattern PATH =
      Pattern.compile("(?![A-Za-z0-9+/=]{40,}$)(~|\\.{1,2}|[A-Za-z]:)?[/\\\\].*");
  private static final Pattern IN_URL =
      Pattern.compile(
          "(?i)(://[^\\s/:@]*+:(?=[^\\s/]*@)|[?&][\\w-]*(?:key|token|password)=)"
              + "((?<=:)[^\\s/]*(?=@)|[^\\s&]++)");
  // A proxy's address may lack its scheme, and its password may hold a slash.
  private static final Pattern PROXY_LOGIN = Pattern.compile("(?:\\w+://)?+[^:]*+:(.*)@[^@]*");
  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?i)(sk-)?(your[-_ ].*(key|here).*|<.*>|x{3,}|\\.{3}|change[-_]?me)");
  private static final Pattern LOOSE_LINE =
      Pattern.compile("(?m)^\\h*+(?:export\\h++)?([\\w-]++)\\h*+[:=：]\\h*+[\"']?([^\\s\"']++)");

  private static final Pattern ASSIGNED = Pattern.compile("(?<![\\w-])([\\w-]++)[\"']?\\h*[=:]");
  private static final Pattern VENDOR_KEY = Pattern.compile("\\bsk-[\\w-]{8,}+");
  private static final Pattern IN_CODE =
      Pattern.compile("(?<![\\w-])([\\w-]++)[\"']?]?\\h*+[=:,]\\h*+[\"']([^\\s\"']++)[\"']");

  private Credentials() {}

  /** Adds whatever is secret in one variable or setting. */
  public static void learn(String name, String value, Secrets secrets) {
    if (isSecretName(name) && !isPlaceholder(value) && !PATH.matcher(value).matches()) {
      if (PASSWORD_NAME.matcher(name).find() && !SWITCH.matcher(value.strip()).matches()) {
        secrets.addPassword(value.strip());
      } else {
        secrets.add(value.strip());
      }
    }
    IN_URL.matcher(value).results().forEach(found -> learnEscaped(found.group(2), secrets));
    Matcher header = AFTER_SCHEME.matcher(value.strip());
    if (header.matches()) {
      secrets.add(header.group(1));
    }
    Matcher login = PROXY_LOGIN.matcher(value.strip());
    if (name.endsWith("_PROXY") && login.matches()) {
      learnEscaped(login.group(1), secrets);
    }
  }

  /** The same for a variable that code has set. */
  public static void learnFromCode(String name, String value, Secrets secrets) {
    learn(name, value, secrets);
    if (isSecretName(name) && !value.isBlank() && !value.endsWith(STAND_IN)) {
      secrets.addVariable(name);
    }
  }

  /** A program prints a URL's password as it is written there, or as what it stands for. */
  public static void learnEscaped(String password, Secrets secrets) {
    secrets.add(password);
    if (!BROKEN_ESCAPE.matcher(password).find()) {
      secrets.add(URLDecoder.decode(password.replace("+", "%2B"), StandardCharsets.UTF_8));
    }
  }

  /** Adds the keys that can be made out in a file that does not parse. */
  public static void learnFromBroken(String text, Secrets secrets) {
    LOOSE_LINE.matcher(text).results().forEach(it -> learn(it.group(1), it.group(2), secrets));
  }

  /** The keys that code spells out, even if it has not run as far as setting them. */
  public static Secrets spelledOutIn(String code) {
    var secrets = new Secrets();
    IN_CODE
        .matcher(code)
        .results()
        .forEach(found -> learn(found.group(1), found.group(2), secrets));
    VENDOR_KEY.matcher(code).results().forEach(found -> secrets.add(found.group()));
    return secrets;
  }

  /** Whether a variable is kept from child processes: it may hold a key, or lead to one. */
  public static boolean mayBeSecret(String name) {
    // The name of a git setting; git refuses to start if one of these is missing.
    return SECRET_WORD.matcher(name.replace('-', '_')).find()
        && !name.startsWith("GIT_CONFIG_KEY_");
  }

  /** Whether typed text may hold a key, also one that never became a setting. */
  public static boolean mayHoldKey(String text) {
    return ASSIGNED.matcher(text).results().anyMatch(name -> mayBeSecret(name.group(1)))
        || AFTER_SCHEME.matcher(text).find()
        || VENDOR_KEY.matcher(text).find();
  }

  public static boolean isSecretName(String name) {
    return mayBeSecret(name) && !NAME_OF_SOMETHING_ELSE.matcher(name.replace('-', '_')).find();
  }

  /** Whether this is what an example file has in place of a key. */
  public static boolean isPlaceholder(String value) {
    return PLACEHOLDER.matcher(value.strip()).matches();
  }

  /** A variable's value as it may be shown: with no password, however short. */
  public static String shown(String name, String value) {
    Matcher login = PROXY_LOGIN.matcher(value);
    return name.endsWith("_PROXY") && login.matches()
        ? value.substring(0, login.start(1)) + Secrets.MASK + value.substring(login.end(1))
        : maskInUrls(value);
  }

  /** Hides the passwords in URLs, even those too short for {@link Secrets} to look for. */
  public static String maskInUrls(String text) {
    return IN_URL.matcher(text).replaceAll("$1" + Matcher.quoteReplacement(Secrets.MASK));
  }
}
