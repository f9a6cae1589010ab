package dev.iagent.tool.mcp;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Where a server is: in a program to start, or at an address. */
sealed interface Target {
  record Program(List<String> argv, Path folder, Map<String, String> env) implements Target {
    private static final Pattern BASIC =
        Pattern.compile(
            "PATH|HOME|USER|LOGNAME|LANG|LANGUAGE|LC_\\w+|TZ|TMPDIR|TEMP|TMP"
                + "|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE"
                + "|(HTTPS?|ALL|NO)_PROXY"
                + "|SYSTEM(ROOT|DRIVE)|COMSPEC|PATHEXT|USERPROFILE|(LOCAL)?APPDATA|PROGRAMFILES",
            Pattern.CASE_INSENSITIVE);

    /** Whether every program gets this variable. */
    static boolean isBasic(String variable) {
      return BASIC.matcher(variable).matches();
    }
  }

  record Service(String url, Map<String, String> headers) implements Target {
    boolean isLocal() {
      return HttpUrl.get(url).host().matches("localhost|127\\..*|::1|0\\.0\\.0\\.0");
    }
  }
}
