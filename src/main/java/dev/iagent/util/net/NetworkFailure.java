package dev.iagent.util.net;

import dev.iagent.util.IagentException;
import java.io.IOException;

/** A request that failed at a proxy or on a certificate, put into a cause and a remedy. */
public final class NetworkFailure extends IOException {

  private final String problem;
  private final String remedy;
  private final boolean mayPass;

  NetworkFailure(String problem, String remedy, boolean mayPass) {
    super(problem + " " + remedy);
    this.problem = problem;
    this.remedy = remedy;
    this.mayPass = mayPass;
  }

  public IagentException explained() {
    return new IagentException(problem, remedy);
  }

  /** Whether another try could help. */
  public boolean mayPass() {
    return mayPass;
  }
}
