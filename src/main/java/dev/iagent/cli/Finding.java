package dev.iagent.cli;

/** What {@code doctor} found out about one thing. */
record Finding(Status status, String detail, String remedy) {
  /** Only {@link #FAIL} stops tasks. */
  enum Status {
    OK,
    WARN,
    FAIL
  }

  static Finding ok(String detail) {
    return new Finding(Status.OK, detail, "");
  }

  static Finding warn(String detail, String remedy) {
    return new Finding(Status.WARN, detail, remedy);
  }
}
