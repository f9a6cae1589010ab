package dev.iagent.workspace.process;

import dev.iagent.workspace.FileNames;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's folders that the sandbox must hide, and those that it must show. */
record UserPlaces(Map<String, String> environment) {
  private static final String CREDENTIALS_IN_HOME =
      """
      .ssh .gnupg .netrc .git-credentials .git-credential-cache .password-store .pki .Xauthority
      .aws .azure .kube .docker .oci .aliyun .s3cfg .boto .vault-token .terraform.d .kaggle
      .pgpass .my.cnf .pypirc .npmrc .cargo/credentials.toml .gem/credentials .huggingface
      .bash_history .zsh_history .python_history .jupyter .ipython/profile_default/security
      .mozilla .thunderbird snap/firefox snap/chromium .var/app .claude .claude.json .codex .gemini
      .mini-agent/config
      """;
  private static final String CREDENTIALS_IN_CONFIG =
      """
      gcloud gh glab-cli hub git/credentials rclone op sops github-copilot containers/auth.json
      google-chrome chromium BraveSoftware microsoft-edge vivaldi opera mozilla
      """;
  private static final String CREDENTIALS_IN_DATA = "jupyter/runtime keyrings kwalletd";
  private static final String CREDENTIALS_IN_CACHE =
      "huggingface/token huggingface/stored_tokens git/credential";
  private static final String CREDENTIAL_VARIABLES =
      """
      JUPYTER_RUNTIME_DIR JUPYTER_CONFIG_DIR XDG_RUNTIME_DIR SSH_AUTH_SOCK XAUTHORITY GNUPGHOME NETRC
      KUBECONFIG DOCKER_CONFIG CLOUDSDK_CONFIG AZURE_CONFIG_DIR GH_CONFIG_DIR AWS_CONFIG_FILE
      AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS
      """;
  private static final String PROGRAM_VARIABLES =
      "HOME PATH PYTHONPATH LD_LIBRARY_PATH VIRTUAL_ENV CONDA_PREFIX JAVA_HOME";

  /** The places of credentials, whether or not they exist. */
  Stream<Path> credentials() {
    return Stream.of(
            within(homes(), CREDENTIALS_IN_HOME),
            within(standard("XDG_CONFIG_HOME", ".config"), CREDENTIALS_IN_CONFIG),
            within(data(), CREDENTIALS_IN_DATA),
            within(cache(), CREDENTIALS_IN_CACHE),
            within(named("JUPYTER_DATA_DIR"), "runtime"),
            within(named("HF_HOME"), "token stored_tokens"),
            named(CREDENTIAL_VARIABLES))
        .flatMap(places -> places);
  }

  /** The places that programs are run from, and the file that says how to look up host names. */
  List<Path> needed() {
    Stream<String> system = Stream.of(System.getProperty("java.home"), "/etc/resolv.conf");
    return Stream.concat(named(PROGRAM_VARIABLES), system.flatMap(UserPlaces::absolute)).toList();
  }

  /** The folder of pyenv's launchers, if there is one. */
  Optional<Path> pyenvShims() {
    return within(standard("PYENV_ROOT", ".pyenv"), "shims").flatMap(Mounts::real).findFirst();
  }

  /** The path, if the text is an absolute one. */
  static Stream<Path> absolute(String text) {
    return text.startsWith("/") ? Stream.of(FileNames.resolve(Path.of("/"), text)) : Stream.empty();
  }

  // ssh goes by the account's home folder, whatever HOME says.
  Stream<Path> homes() {
    return Stream.concat(named("HOME"), absolute(System.getProperty("user.home")));
  }

  Stream<Path> data() {
    return standard("XDG_DATA_HOME", ".local/share");
  }

  Stream<Path> cache() {
    return standard("XDG_CACHE_HOME", ".cache");
  }

  Stream<Path> standard(String variable, String inHome) {
    return Stream.concat(named(variable), within(homes(), inHome));
  }

  Stream<Path> named(String variables) {
    return words(variables)
        .flatMap(name -> Arrays.stream(environment.getOrDefault(name, "").split(":")))
        .flatMap(UserPlaces::absolute);
  }

  static Stream<Path> within(Stream<Path> folders, String names) {
    return folders.flatMap(folder -> words(names).map(folder::resolve));
  }

  private static Stream<String> words(String text) {
    return Arrays.stream(text.strip().split("\\s+"));
  }
}
