package dev.iagent.model.local;

import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Text;
import dev.iagent.workspace.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** A model's file, in llama.cpp's GGUF format. */
record Weights(Path file) {
  private static final byte[] SIGNATURE = "GGUF".getBytes(StandardCharsets.US_ASCII);
  // The largest vocabularies, which come before the template, take about 15 MB.
  private static final int HEADER_BYTES = 20 << 20;
  // The key, then the type code of a string. Its length follows.
  private static final String TEMPLATE_KEY = "tokenizer.chat_template\b\0\0\0";

  /** Throws unless the file is there and begins as a model does. */
  void check() {
    String name = FileNames.text(file);
    boolean isThere = Files.isRegularFile(file);
    if (!isThere || !Io.get(Text.of("read {0}", name), this::isGguf)) {
      throw new IagentException(
          isThere ? "{0} is not a GGUF file." : "There is no file {0}.",
          "Name a .gguf file, or run %model local alone to download the default.",
          name);
    }
  }

  boolean isGguf() throws IOException {
    try (InputStream bytes = Files.newInputStream(file)) {
      return Arrays.equals(bytes.readNBytes(SIGNATURE.length), SIGNATURE);
    }
  }

  /** NAME.ENDING beside NAME.gguf: a chat template, for a model whose own will not do. */
  Optional<Path> beside(String ending) {
    String name = FileNames.text(file).replaceFirst("(?i)\\.gguf$", "") + ending;
    return Optional.of(FileNames.resolve(file, name)).filter(Files::isRegularFile);
  }

  /** The Jinja template beside the file or in it, for searching. Empty if there is none. */
  String chatTemplate() throws IOException {
    Optional<Path> own = beside(".jinja");
    try (InputStream bytes = Files.newInputStream(own.orElse(file))) {
      byte[] start = bytes.readNBytes(HEADER_BYTES);
      String text = new String(start, StandardCharsets.ISO_8859_1);
      int key = text.indexOf(TEMPLATE_KEY);
      if (own.isPresent() || key < 0) {
        return own.isPresent() ? text : "";
      }
      int from = Math.min(text.length(), key + TEMPLATE_KEY.length());
      ByteBuffer length = ByteBuffer.wrap(Arrays.copyOfRange(start, from, from + Long.BYTES));
      long end =
          (long) from
              + Long.BYTES
              + Integer.toUnsignedLong(length.order(ByteOrder.LITTLE_ENDIAN).getInt());
      return text.substring(from, (int) Math.min(text.length(), end));
    }
  }
}
