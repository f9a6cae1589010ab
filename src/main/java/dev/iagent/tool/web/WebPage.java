package dev.iagent.tool.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.iagent.agent.ToolResult;
import dev.iagent.util.Cancellation;
import dev.iagent.util.HtmlText;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import dev.iagent.workspace.documents.Documents;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.Response;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/** Fetches a page and turns it into text, whatever kind it is. */
final class WebPage {
  private static final int MAX_REDIRECTS = 10;
  private static final int MAX_URL_LENGTH = 8_000;
  private static final int MAX_PARSED = 3_000_000;
  private static final int MAX_SHOWN = 16_000;
  private static final Pattern TEXT_TYPE =
      Pattern.compile("text/.*|application/(.*[+-])?(json|ndjson|xml|yaml|javascript)");

  private WebPage() {}

  static ToolResult visit(String typed, Fetcher fetcher, Cancellation cancellation)
      throws IOException {
    HttpUrl url = typed.length() > MAX_URL_LENGTH ? null : HttpUrl.parse(typed);
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (url == null) {
        throw new IagentException(
            redirects == 0
                ? "The url is not a valid http or https address."
                : "The page redirects to what is not a valid http or https address.",
            "Use one such as https://example.org/page.");
      }
      Response answer = fetcher.send(new Request.Builder().url(url), cancellation);
      String location = answer.header("Location");
      if (!answer.isRedirect() || location == null) {
        return show(answer, url, cancellation);
      }
      url = url.resolve(location);
    }
    throw new IagentException(
        "The page redirects more than {0} times.", "Try another page.", MAX_REDIRECTS);
  }

  private static ToolResult show(Response answer, HttpUrl url, Cancellation cancellation)
      throws IOException {
    if (!answer.isSuccessful()) {
      throw new IagentException(
          "{0} answered HTTP {1}.",
          "Check the address, or try another page.", url.host(), answer.code());
    }
    byte[] body = answer.body().bytes();
    boolean isPdf = Documents.isPdf(body);
    String text =
        (isPdf ? pdfText(body, cancellation) : text(body, answer.body().contentType(), url))
            .strip();
    boolean isCut = text.length() > MAX_SHOWN || (!isPdf && body.length > MAX_PARSED);
    String shown =
        text.isEmpty()
            ? "[The page has no text. It may need JavaScript, which is not run.]"
            : Texts.cutEnd(text, MAX_SHOWN);
    return ToolResult.ok(
        Text.of("{#0} character(s)", Math.min(text.length(), MAX_SHOWN)),
        shown + (isCut ? "\n[The page is long, and is cut here.]" : ""));
  }

  private static String pdfText(byte[] body, Cancellation cancellation) {
    if (body.length > Fetcher.MAX_BYTES) {
      throw new IagentException(
          "The page is a PDF of over {#0} byte(s).",
          "Download it, and use read_file.",
          Fetcher.MAX_BYTES);
    }
    return Documents.pdfText(body, "The page", cancellation);
  }

  private static String text(byte[] whole, @Nullable MediaType type, HttpUrl url)
      throws IOException {
    byte[] body = Arrays.copyOf(whole, Math.min(whole.length, MAX_PARSED));
    String kind = type == null ? "text/html" : type.type() + "/" + type.subtype();
    Charset declared = type == null ? null : type.charset(null);
    if (kind.equals("text/html") || kind.equals("application/xhtml+xml")) {
      return HtmlText.of(parse(body, declared, url), MAX_SHOWN);
    }
    if (!TEXT_TYPE.matcher(kind).matches()) {
      throw new IagentException(
          "The page is {0}, not HTML, text, JSON or PDF.",
          "Download it with a command instead.", Texts.cutEnd(kind, 80));
    }
    return Texts.withoutBom(new String(body, declared == null ? UTF_8 : widened(declared)));
  }

  private static Document parse(byte[] body, @Nullable Charset declared, HttpUrl url)
      throws IOException {
    String charset = declared == null ? null : declared.name();
    // Links are resolved against this, and must not show a password.
    String base = url.newBuilder().username("").password("").toString();
    Document page = Jsoup.parse(new ByteArrayInputStream(body), charset, base);
    Charset meant = widened(page.charset());
    return meant.equals(page.charset()) ? page : parse(body, meant, url);
  }

  /** Chinese pages that say GB2312 use the rest of GBK too, and browsers read them so. */
  private static Charset widened(Charset charset) {
    return charset.name().equals("GB2312") ? Charset.forName("GB18030") : charset;
  }
}
