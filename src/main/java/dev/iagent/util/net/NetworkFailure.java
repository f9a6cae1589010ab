package dev.iagent.util.net;

import dev.iagent.util.IagentException;
import dev.iagent.util.Text;
import java.io.IOException;

/** A request that failed at a proxy or on a certificate, put into a cause and a remedy. */
public final class NetworkFailure extends IOException {
  private final IagentException explained;
  private final boolean mayPass;

  NetworkFailure(Text problem, Text remedy, boolean mayPass) {
    super(problem + " " + remedy);
    this.explained = new IagentException(problem, remedy);
    this.mayPass = mayPass;
  }

  public IagentException explained() {
    return explained;
  }

  /** Whether another try could help. */
  public boolean mayPass() {
    return mayPass;
  }
}
