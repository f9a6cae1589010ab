package dev.iagent.model.local;

import dev.iagent.agent.RunContext;
import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import dev.iagent.util.Texts;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A small multilingual model that embeds on this computer. It and its runtime are fetched at first
 * use.
 */
public final class LocalEmbedder {
  private static final String MODEL =
      "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2/";
  private static final String RUNTIME = "com.microsoft.onnxruntime:onnxruntime:";
  // By name, since only the loader that has the runtime can load it.
  private static final String ENCODER = "dev.iagent.model.local.OnnxEncoder";
  private static final int WINDOW = 126;
  private static final int MAX_WINDOWS = 16;

  private @Nullable Tokenizer tokenizer;
  private @Nullable Function<long[], float[]> encoder;

  /** {@code libraries} gives the jars of a Maven library. */
  public synchronized List<float[]> embed(
      List<String> texts,
      ModelFiles files,
      Function<String, List<Path>> libraries,
      RunContext context) {
    if (tokenizer == null || encoder == null) {
      String runtime = runtimeFor(System.getProperty("os.name"), System.getProperty("os.arch"));
      Path weights = files.fetch(MODEL + "onnx/model_quint8_avx2.onnx", context);
      tokenizer = Tokenizer.read(files.fetch(MODEL + "tokenizer.json", context));
      encoder = load(libraries.apply(runtime), weights);
    }
    List<float[]> vectors = new ArrayList<>();
    for (String text : texts) {
      context.cancellation().throwIfCancelled();
      vectors.add(embed(tokenizer.tokens(Texts.cutEnd(text, 20_000)), encoder));
    }
    return vectors;
  }

  /**
   * The ONNX Runtime for a computer. Throws if there is none, so that nothing is fetched in vain.
   */
  static String runtimeFor(String system, String processor) {
    return switch (ServerBuild.computer(system, processor)) {
      case "Linux amd64", "Linux aarch64", "Mac aarch64" -> RUNTIME + "1.26.0";
      // The newer one has no library for Intel Macs, and some JDKs for Windows cannot load it.
      case "Mac amd64", "Windows amd64" -> RUNTIME + "1.20.0";
      default ->
          throw new IagentException(
              "The local embedding model cannot run on {0} ({1}).",
              "Name a provider's model in embedding_model.", system, processor);
    };
  }

  /** The model was trained on short texts, so a long one is the mean of its windows. */
  private static float[] embed(long[] tokens, Function<long[], float[]> encoder) {
    int windows = Math.max(1, (tokens.length + WINDOW - 1) / WINDOW);
    float[] sum = {};
    for (int i = 0; i < Math.min(windows, MAX_WINDOWS); i++) {
      float[] own =
          encoder.apply(
              Tokenizer.framed(
                  Arrays.copyOfRange(
                      tokens, tokens.length * i / windows, tokens.length * (i + 1) / windows)));
      sum = Arrays.copyOf(sum, own.length);
      for (int j = 0; j < own.length; j++) {
        sum[j] += own[j];
      }
    }
    double squares = Double.MIN_NORMAL;
    for (float number : sum) {
      squares += number * number;
    }
    for (int j = 0; j < sum.length; j++) {
      sum[j] = (float) (sum[j] / Math.sqrt(squares));
    }
    return sum;
  }

  @SuppressWarnings("unchecked") // Only the JDK's types cross from that loader to this one.
  private static Function<long[], float[]> load(List<Path> jars, Path weights) {
    try {
      List<URL> places =
          new ArrayList<>(
              List.of(LocalEmbedder.class.getProtectionDomain().getCodeSource().getLocation()));
      for (Path jar : jars) {
        places.add(jar.toUri().toURL());
      }
      var loader =
          new URLClassLoader(places.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
      return (Function<long[], float[]>)
          loader.loadClass(ENCODER).getConstructor(Path.class).newInstance(weights);
    } catch (IOException | ReflectiveOperationException | LinkageError e) {
      throw failure(Objects.requireNonNullElse(e.getCause(), e), weights);
    }
  }

  /** A library that does not link is no fault of the weights. */
  static IagentException failure(Throwable cause, Path weights) {
    return new IagentException(
        Text.of("The local embedding model did not start: {0}.", cause),
        cause instanceof LinkageError
            ? Text.of(
                "Java {0} in {1} could not load ONNX Runtime. Use a newer JDK, or name a provider's model in embedding_model.",
                System.getProperty("java.version"), System.getProperty("java.home"))
            : Text.of(
                "Delete {0} to fetch it anew, or name a provider's model in embedding_model.",
                weights));
  }
}
