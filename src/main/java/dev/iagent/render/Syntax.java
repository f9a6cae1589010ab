package dev.iagent.render;

import dev.iagent.render.Html.Tag;
import java.io.File;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Set;
import javax.swing.text.Segment;
import org.fife.ui.rsyntaxtextarea.FileTypeUtil;
import org.fife.ui.rsyntaxtextarea.SyntaxConstants;
import org.fife.ui.rsyntaxtextarea.Token;
import org.fife.ui.rsyntaxtextarea.TokenMaker;
import org.fife.ui.rsyntaxtextarea.TokenMakerFactory;
import org.fife.ui.rsyntaxtextarea.TokenTypes;
import org.jspecify.annotations.Nullable;

/** Colours source code with RSyntaxTextArea's lexers, which need no screen. */
final class Syntax {
  private static final Set<String> SHELLS = Set.of("bash", "shell", "zsh");
  private static final Set<String> DEFINERS = Set.of("def", "class", "function", "fn", "func");

  private Syntax() {}

  static Html colour(String code, String fileNameOrLanguage) {
    TokenMaker lexer =
        TokenMakerFactory.getDefaultInstance().getTokenMaker(contentType(fileNameOrLanguage));
    var parts = new ArrayList<Object>();
    int state = TokenTypes.NULL;
    for (String line : code.lines().toList()) {
      if (!parts.isEmpty()) {
        parts.add("\n");
      }
      var segment = new Segment(line.toCharArray(), 0, line.length());
      parts.add(colourLine(line, lexer.getTokenList(segment, state, 0)));
      state = lexer.getLastTokenTypeOnLine(segment, state);
    }
    return Html.of(parts);
  }

  private static Html colourLine(String line, Token first) {
    var parts = new ArrayList<Html>();
    var seen = new StringBuilder();
    String wordBefore = "";
    for (Token token = first; token != null && token.isPaintable(); token = token.getNextToken()) {
      String word = token.getLexeme();
      boolean defined = token.isIdentifier() && DEFINERS.contains(wordBefore);
      Tag tag = defined ? Accent.BLUE.text() : tagOf(token);
      parts.add(tag == null ? Html.of(word) : tag.of(word));
      seen.append(word);
      wordBefore = token.isWhitespace() ? wordBefore : word;
    }
    // A lexer can drop characters that it does not expect; the text matters more than its colours.
    return line.contentEquals(seen) ? Html.of(parts) : Html.of(line);
  }

  private static @Nullable Tag tagOf(Token token) {
    return switch (token.getType()) {
      case TokenTypes.RESERVED_WORD, TokenTypes.RESERVED_WORD_2, TokenTypes.PREPROCESSOR ->
          Accent.VIOLET.text();
      case TokenTypes.DATA_TYPE, TokenTypes.FUNCTION, TokenTypes.MARKUP_TAG_ATTRIBUTE ->
          Accent.TEAL.text();
      case TokenTypes.VARIABLE, TokenTypes.ANNOTATION, TokenTypes.MARKUP_TAG_NAME ->
          Accent.BLUE.text();
      case TokenTypes.LITERAL_BOOLEAN,
          TokenTypes.LITERAL_NUMBER_DECIMAL_INT,
          TokenTypes.LITERAL_NUMBER_FLOAT,
          TokenTypes.LITERAL_NUMBER_HEXADECIMAL ->
          Accent.AMBER.text();
      case TokenTypes.LITERAL_STRING_DOUBLE_QUOTE,
          TokenTypes.LITERAL_CHAR,
          TokenTypes.LITERAL_BACKQUOTE,
          TokenTypes.MARKUP_TAG_ATTRIBUTE_VALUE ->
          Accent.GREEN.text();
      default -> token.isComment() ? Style.QUIET : null;
    };
  }

  private static String contentType(String fileNameOrLanguage) {
    String name = fileNameOrLanguage.toLowerCase(Locale.ROOT);
    if (SHELLS.contains(name)) {
      return SyntaxConstants.SYNTAX_STYLE_UNIX_SHELL;
    }
    if (TokenMakerFactory.getDefaultInstance().keySet().contains("text/" + name)) {
      return "text/" + name;
    }
    return FileTypeUtil.get().guessContentType(new File(name.contains(".") ? name : "a." + name));
  }
}
