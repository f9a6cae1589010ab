package dev.iagent.magics;

import java.util.List;

/** {@code %%java}. */
final class JavaMagic extends CodeMagic {
  JavaMagic() {
    super(
        "java",
        "Runs Java in a JShell that lasts between cells, and shows the last expression's value. A"
            + " method under `@Tool(\"description\")` becomes a tool.",
        List.of(
            "%%java\nvar scores = List.of(72, 88, 95);\nCollections.max(scores)",
            "%%java\n@Tool(\"Doubles a number.\")\nint twice(int n) { return 2 * n; }",
            "%java --file tools.jsh"));
  }
}
