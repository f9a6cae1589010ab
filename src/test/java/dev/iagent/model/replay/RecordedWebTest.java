package dev.iagent.model.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.iagent.agent.CallContext;
import dev.iagent.agent.Person;
import dev.iagent.agent.RunContext;
import dev.iagent.agent.Tool;
import dev.iagent.agent.ToolCall;
import dev.iagent.agent.ToolResult;
import dev.iagent.agent.ToolSpec;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Credentials;
import dev.iagent.util.Json;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordedWebTest {
  private static final String KEY = "k3y-8f2c71d9b04e";

  @TempDir Path folder;
  private final Recordings recordings = new Recordings();
  private final List<Text> notices = new ArrayList<>();
  private final Secrets secrets = new Secrets();
  private final RecordedWeb web = new RecordedWeb(recordings, secrets);
  private final RecordedInput input = new RecordedInput(recordings, secrets);

  @BeforeEach
  void startRecording() {
    recordings.recordWith(new NewRecording("r", folder.resolve("r"), secrets).withWeb(true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ?q=tea&api_key=KEY |                                   |
      ?appid=KEY&q=tea   |                                   |
                         | application/json                  | {"q": "tea", "auth": {"token": "KEY"}}
                         | application/x-www-form-urlencoded | q=tea&client_secret=KEY
      """)
  void aKeyIsNeitherKeptNorMatched(String query, String kind, String body) throws IOException {
    Function<String, PageFetch> with =
        key ->
            fetch(
                Objects.toString(query, "").replace("KEY", key),
                kind,
                Objects.toString(body, "").replace("KEY", key));
    keep(with.apply(KEY), "You sent " + KEY);

    assertThat(play(Replay.Mode.EXACT)).doesNotContain(KEY);
    assertThat(text(with.apply("x"))).isEqualTo("You sent " + Secrets.MASK);
    assertThat(text(with.apply("another-long-key"))).startsWith("You sent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"data\": [{\"access_token\": \"KEY\"}]}", "access_token=KEY&scope=x"})
  void aKeyThatAPageHandsOutIsNotKept(String body) throws IOException {
    keep(get(""), body.replace("KEY", KEY));
    var headers = Headers.of("Location", "/echo#access_token=" + KEY);
    get("?b").keep(new PageFetch.Page(302, headers, new byte[0]));
    assertThat(play(Replay.Mode.EXACT)).doesNotContain(KEY);
  }

  @Test
  void whatAPageEchoesOfALoginIsNotKept() throws IOException {
    secrets.addPassword("hunter2");
    var request =
        new Request.Builder()
            .url("https://site.test/?pw=hunter2&sig=" + KEY)
            .header("X-Session-Id", "my-session");
    keep(new PageFetch(web, request.build(), new byte[0]), "Saw hunter2, my-session and " + KEY);
    assertThat(play(Replay.Mode.EXACT)).doesNotContain(KEY, "hunter2", "my-session");
  }

  @Test
  void whatOnlyHasAKeysNameIsKeptAndMatched() throws IOException {
    String body = "{\"search_key\": \"photosynthesis\", \"nextPageToken\": \"" + KEY + "\"}";
    var headers = Headers.of("Link", "</find?page=2>; rel=next");
    get("?key=population_france").keep(new PageFetch.Page(200, headers, body.getBytes(UTF_8)));
    play(Replay.Mode.STRICT);

    assertThat(text(get("?key=population_france"))).isEqualTo(body);
    assertThat(get("?key=population_france").recorded(true, notices::add).orElseThrow().headers())
        .isEqualTo(headers);
    assertThatThrownBy(() -> text(get("?key=population_of_mars")))
        .hasMessageContaining("population_of_mars");
  }

  @Test
  void aLessonFetchesAnotherQueryOrElseTakesAnUnusedPage() throws IOException {
    keep(get("?key=red"), "Red");
    play(Replay.Mode.STRICT);
    assertThatThrownBy(() -> text(get("?key=blue")))
        .hasMessageContaining("no page for GET https://site.test/find");
    play(Replay.Mode.LESSON);
    assertThat(get("?key=blue").recorded(true, notices::add)).isEmpty();
    assertThat(get("?key=blue").recorded(false, notices::add)).isPresent();
    assertThat(notices).singleElement().asString().contains("recorded for another query");
    assertThatThrownBy(() -> get("?key=blue").recorded(false, notices::add))
        .hasMessageContaining("no page");
  }

  @Test
  void anotherDateIsMarkedInALessonAndOtherwiseAMiss() throws IOException {
    keep(get("?day=2026-01-01"), "Rain");
    keep(get("?day=2026-01-02"), "Sun");
    play(Replay.Mode.LESSON);
    assertThat(Stream.of("02", "09").map(day -> text(get("?day=2026-01-" + day))))
        .containsExactly("Sun", "Rain");
    assertThat(notices).hasSize(1);
    play(Replay.Mode.STRICT);
    assertThatThrownBy(() -> text(get("?day=2026-01-09"))).hasMessageContaining("no page");
  }

  @Test
  void aReportIsAnsweredWhateverItSays() throws IOException {
    keep(fetch("", "text/plain", "took 3"), "");
    play(Replay.Mode.EXACT);
    assertThat(text(fetch("", "text/plain", "took 4"))).isEmpty();
  }

  @Test
  void aCellThatIsRunAgainReplacesItsPagesAndAnswers() throws IOException {
    for (String take : List.of("a old", "b other", "a new")) {
      recordings.beginCell(take.substring(0, 1));
      keep(get(take.startsWith("a") ? "" : "?b"), take);
      var unused = input.answer(take.substring(0, 1), /* isPrinted= */ false, answering(take));
      input.settle(Stream::empty);
    }
    play(Replay.Mode.STRICT);
    assertThat(List.of(text(get("")), text(get("?b")))).containsExactly("a new", "b other");
    assertThat(input.answer("a", /* isPrinted= */ false, answering("typed"))).contains("a new");
    assertThat(input.answer("a", /* isPrinted= */ false, answering("typed"))).contains("typed");
  }

  @Test
  void anAnswerThatTurnsOutToBeAKeyIsNotKept() throws IOException {
    var unused = input.answer("请输入：", /* isPrinted= */ false, answering(KEY));
    unused = input.answer("请输入密钥：", /* isPrinted= */ false, answering("never-set-1"));
    unused =
        input.answer("Paste your Tavily key ", /* isPrinted= */ false, answering("never-set-2"));
    unused = input.answer("> ", /* isPrinted= */ false, answering("tvly-never-set-4c7d19ab02fe"));
    Credentials.learnFromCode("MAP_KEY", KEY, secrets);
    recordings.recordWith(null);
    input.settle(() -> Stream.concat(secrets.variables().stream(), Stream.of("PATH")));

    assertThat(play(Replay.Mode.STRICT)).doesNotContain(KEY, "never-set");
    assertThat(input.keyNames()).containsExactly("MAP_KEY");
  }

  @Test
  void aRecordingSetsOnlyKeyVariables() {
    String line = "\n{\"type\":\"key\",\"name\":\"LD_PRELOAD\"}";
    recordings.play(new Replay("r", Recording.FORMAT.header() + line, Replay.Mode.LESSON));
    assertThat(input.keyNames()).isEmpty();
  }

  @Test
  void theSampleOfTheFormatPlays() throws IOException {
    recordings.recordWith(null);
    recordings.play(
        Replay.of(Path.of("src/test/resources/formats/recording-3.jsonl"), "r", Replay.Mode.EXACT));
    Tool search =
        web.around(
            Tool.of(
                ToolSpec.named("wikipedia_search", "Finds.").build(),
                (arguments, call) -> ToolResult.ok(Text.NONE, "live")));
    var call = new CallContext(new ToolCall("", "", ""), answering(""), null);

    assertThat(search.call(Json.object().put("topic", "tea"), call).text()).isEqualTo("1. Tea");
    assertThat(text(get("?q=tea&api_key=" + KEY))).isEqualTo("A drink.");
    assertThat(input.answer("Topic? ", /* isPrinted= */ false, answering(""))).contains("tea");
    assertThat(input.keyNames()).containsExactly("TAVILY_API_KEY");
  }

  private PageFetch get(String query) {
    return fetch(query, null, "");
  }

  private PageFetch fetch(String query, String kind, String body) {
    var request = new Request.Builder().url("https://site.test/find" + query);
    if (kind != null) {
      request.header("Content-Type", kind).post(RequestBody.EMPTY);
    }
    return new PageFetch(web, request.build(), body.getBytes(UTF_8));
  }

  private static void keep(PageFetch fetch, String text) {
    fetch.keep(new PageFetch.Page(200, Headers.of(), text.getBytes(UTF_8)));
  }

  private String text(PageFetch fetch) {
    return new String(fetch.recorded(true, notices::add).orElseThrow().body(), UTF_8);
  }

  /** Gives the file's text. */
  private String play(Replay.Mode mode) throws IOException {
    recordings.recordWith(null);
    recordings.play(Replay.of(folder.resolve("r"), "r", mode));
    return Files.readString(folder.resolve("r"));
  }

  private static RunContext answering(String answer) {
    var person =
        new Person() {
          @Override
          public boolean isPresent() {
            return true;
          }

          @Override
          public String ask(Text prompt, Echo echo) {
            return answer;
          }
        };
    return new RunContext(event -> {}, person, new Cancellation());
  }
}
