package dev.iagent.util;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.UnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.owasp.encoder.Encode;

class SecretsTest {
  private static final String KEY = "sk-Ab3/x+9&Zq'7\"é$w";

  private final Secrets secrets = new Secrets();

  /** Masks it whole, and checks that a stream gives the same wherever it is split. */
  private String masked(String text) {
    String whole = secrets.mask(text);
    for (int split = 0; split <= text.length(); split++) {
      var streamed = new StringBuilder();
      try (var stream = secrets.masking(streamed::append)) {
        stream.accept(text.substring(0, split));
        stream.accept(text.substring(split));
      }
      assertThat(streamed.toString()).as("split at %d", split).isEqualTo(whole);
    }
    return whole;
  }

  private static String json(String text) {
    return TextNode.valueOf(text).toString();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\033[m\033[K",
        "\033(B\033[38;5;12m",
        "\\u001b[0m",
        "\\x1b[01;31m",
        "^[[0m",
        "</span><span class=\"o\">",
        "\0",
        "\r\n    ",
        "\\\n",
        "\\n",
        " \033[2m│\033[0m\n\033[2m│\033[0m ",
        "'\n '",
        "\n    12\t"
      })
  void aKeyIsMaskedThroughColoursAndLineBreaksWhichStay(String gap) {
    secrets.add(KEY);
    String text = "a " + KEY.substring(0, 5) + gap + KEY.substring(5) + " z";
    assertThat(masked(text)).isEqualTo("a " + Secrets.MASK + gap + " z");
  }

  @Test
  void aKeyIsMaskedHoweverItIsEscaped() {
    secrets.add(KEY);
    List<UnaryOperator<String>> escapes =
        List.of(
            SecretsTest::json,
            text -> json(json(text)),
            text -> json(text).replace("/", "\\/").replace("é", "\\u00e9"),
            text -> URLEncoder.encode(text, UTF_8),
            text -> text.replace("é", "\\xc3\\xa9"),
            text -> text.replaceAll("\\p{Punct}", "\\\\$0"),
            text -> text.replace("'", "'\\''"),
            text -> text.replace("\"", "\"\""),
            Encode::forHtml,
            Encode::forJavaScript);
    for (UnaryOperator<String> escape : escapes) {
      String text = escape.apply("a" + KEY + "z");
      assertThat(masked(text)).isEqualTo(escape.apply("aXXz").replace("XX", Secrets.MASK));
    }
  }

  @Property(seed = "7", tries = 500)
  void anyKeyIsMaskedAsItIsAndInJsonWhichStaysJson(
      @ForAll @StringLength(max = 10) @Chars({'\\', '"', '\'', '%', '2', '5', 'n', '&', ' ', '/'})
          String end) {
    var own = new Secrets();
    String key = "sk-0123-" + end;
    own.add(key);
    assertThat(own.mask("(" + key + ")")).isEqualTo("(" + Secrets.MASK + ")");
    assertThat(own.mask("[" + json(key) + "]")).isEqualTo("[" + json(Secrets.MASK) + "]");
  }

  @Test
  void aLineThatEndsLikeTheStartOfAKeyIsNotHeldBack() {
    secrets.add(KEY);
    var shown = new StringBuilder();
    secrets.masking(shown::append).accept("3 files\n");
    assertThat(shown.toString()).isEqualTo("3 files\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "POSTGRES_USER=postgres\nPOSTGRES_PASSWORD=#\n",
        "\033[31mPASSWORD\033[m=#",
        "{\\\"user\\\":\\\"postgres\\\",\\\"password\\\": \\\"#\\\"}",
        "connect(user='postgres', password='#')",
        "os.getenv(\"DB_PASSWORD\", \"#\")",
        "postgres://postgres:#@localhost/postgres",
        "psql -U postgres --password # postgres",
        "mysql -p# postgres",
        "localhost:5432:postgres:postgres:#",
        "ALTER USER postgres PASSWORD '#';",
        "<password>#</password>",
        "The password is `#`.",
        "密码是#。",
        "How do I install postgres? mkdir -p postgres; image: postgres:16",
        "I forgot the password postgres asks for",
        "password = postgres.password; password: postgresql"
      })
  void aPasswordThatIsAWordIsMaskedOnlyWhereItStandsAsOne(String text) {
    Credentials.learn("POSTGRES_PASSWORD", "postgres", secrets);
    assertThat(masked(text.replace("#", "postgres"))).isEqualTo(text.replace("#", Secrets.MASK));
  }

  @ParameterizedTest
  @ValueSource(strings = {"root", "password", "12345678", "Sunshine"})
  void aShortOrCommonPasswordGarblesNothing(String password) {
    Credentials.learn("MYSQL_PWD", password, secrets);
    String code = "connect(password=password) # " + password + "\n";
    assertThat(masked(code + "MYSQL_PWD=" + password))
        .isEqualTo(code + "MYSQL_PWD=" + Secrets.MASK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hunter22", "qzkxtrwpab", "abodefuhijalomap", "my-own-key", "p@ss word"})
  void anyOtherPasswordIsMaskedEverywhere(String password) {
    Credentials.learn("DB", "pg://me:" + password.replace(" ", "%20") + "@db", secrets);
    assertThat(masked("Try " + password)).isEqualTo("Try " + Secrets.MASK);
  }
}
