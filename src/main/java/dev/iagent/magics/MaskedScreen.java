package dev.iagent.magics;

import dev.iagent.core.Secrets;
import dev.iagent.render.Output;
import dev.iagent.render.Screen;

/** The last guard for keys, such as one that the user pasted into a cell. */
record MaskedScreen(Screen screen, Secrets secrets) implements Screen {
  @Override
  public void show(Output output) {
    screen.show(mask(output));
  }

  @Override
  public Live open(Output first) {
    Live live = screen.open(mask(first));
    return new Live() {
      @Override
      public void update(Output output) {
        live.update(mask(output));
      }

      @Override
      public void close(Output last) {
        live.close(mask(last));
      }
    };
  }

  private Output mask(Output output) {
    return new Output(secrets.mask(output.html()), secrets.mask(output.text()));
  }
}
