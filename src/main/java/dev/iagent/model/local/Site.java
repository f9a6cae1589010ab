package dev.iagent.model.local;

/** Where files are downloaded from. The variable that its own tools read can name a mirror. */
enum Site {
  HUB("HF_ENDPOINT", "https://huggingface.co"),
  GITHUB("GITHUB_SERVER_URL", "https://github.com"),
  CONDA("CONDA_CHANNEL_ALIAS", "https://conda.anaconda.org");

  final String variable;
  final String usual;

  Site(String variable, String usual) {
    this.variable = variable;
    this.usual = usual;
  }
}
