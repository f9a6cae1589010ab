package dev.iagent.cell.render;

/** Whose call it is, which decides how much of it is shown. */
enum Caller {
  MODEL(8_000),
  USER(60_000);

  final int maxResult;

  Caller(int maxResult) {
    this.maxResult = maxResult;
  }
}
