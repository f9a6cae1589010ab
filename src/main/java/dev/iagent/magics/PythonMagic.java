package dev.iagent.magics;

import java.util.List;

/** {@code %%python}. */
final class PythonMagic extends CodeMagic {
  PythonMagic() {
    super(
        "python",
        "Runs Python in the interpreter that the agent's `python` tool uses, so the two share"
            + " variables. Shows the last expression's value and matplotlib figures. A function"
            + " under `@tool` becomes a tool.",
        List.of(
            "%%python\nscores = [72, 88, 95]\nmax(scores)",
            "%%python\n@tool\ndef double(n: int):\n    \"Doubles a number.\"\n    return 2 * n",
            "%python --file setup.py"));
  }
}
