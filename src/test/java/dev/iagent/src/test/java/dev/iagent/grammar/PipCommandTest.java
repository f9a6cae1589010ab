package dev.iagent.grammar;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipCommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
          pip install -U rich => install -U rich
          pip3 -q install numpy>=2 => -q install numpy>=2
          python -m pip uninstall rich => uninstall rich
          pip install "a; python_version < '4'" => install "a; python_version < '4'"
          pip install rich > /dev/null 2>&1 => install rich
          pip install rich # this & that => install rich # this & that
          """)
  void anInstallIsPips(String command, String arguments) {
    assertThat(PipCommand.arguments(command)).hasValue(arguments);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pip list",
        "pipx install ruff",
        "echo pip install rich",
        ".venv/bin/pip install rich",
        "pip install rich && ls",
        "pip install rich > log",
        "pip install \"$NAME\""
      })
  void anyOtherCommandIsTheShells(String command) {
    assertThat(PipCommand.arguments(command)).isEmpty();
  }
}
