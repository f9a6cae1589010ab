package dev.iagent.local;

import dev.iagent.core.IagentException;
import dev.iagent.workspace.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** A model's file, in llama.cpp's GGUF format. */
record Weights(Path file) {
  private static final byte[] SIGNATURE = "GGUF".getBytes(StandardCharsets.US_ASCII);

  /** Throws unless the file is there and begins as a model does. */
  void check() {
    String problem = Files.isRegularFile(file) ? "%s is not a GGUF file." : "There is no file %s.";
    try {
      if (!Files.isRegularFile(file) || !isGguf()) {
        throw new IagentException(
            problem.formatted(FileNames.text(file)),
            "Name a .gguf file, or run %model local alone to download the default.");
      }
    } catch (IOException e) {
      throw IagentException.couldNot("read " + FileNames.text(file), e);
    }
  }

  boolean isGguf() throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return Arrays.equals(bytes.readNBytes(SIGNATURE.length), SIGNATURE);
    }
  }

  /** NAME.jinja beside NAME.gguf, for a model whose own chat template cannot call tools. */
  Optional<Path> template() {
    String name = FileNames.text(file).replaceFirst("(?i)\\.gguf$", "") + ".jinja";
    return Optional.of(FileNames.resolve(file, name)).filter(Files::isRegularFile);
  }
}
