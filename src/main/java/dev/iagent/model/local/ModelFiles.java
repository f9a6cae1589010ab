package dev.iagent.model.local;

import dev.iagent.agent.RunContext;
import dev.iagent.util.IagentException;
import dev.iagent.util.net.Network;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import okhttp3.HttpUrl;

/**
 * Turns a model's name into a file on this computer.
 *
 * @param variables looks in the environment and the settings files
 * @param files finds a file that the user names
 */
public record ModelFiles(
    Function<String, Optional<String>> variables, Function<String, Path> files, Network network) {

  /** The model's file, which need not be there yet. */
  Weights weights(LocalName name) {
    return new Weights(name.hubPath().map(cache()::resolve).orElseGet(() -> ownFile(name)));
  }

  /** Downloads a file of the hub's, named as OWNER/REPO/FILE, if it is not here yet. */
  Path fetch(String path, RunContext context) {
    Path file = cache().resolve(path);
    if (!Files.exists(file)) {
      String inMainBranch = path.replaceFirst("^[^/]+/[^/]+/", "$0resolve/main/");
      new Download(remote(Site.HUB, inMainBranch, Optional.empty()), file, context).run();
    }
    return file;
  }

  RemoteFile remote(Site site, String path, Optional<String> sha256) {
    return new RemoteFile(site, address(site), path, sha256, network);
  }

  HttpUrl address(Site site) {
    HttpUrl address = HttpUrl.parse(variable(site.variable).orElse(site.usual).strip());
    if (address == null) {
      throw new IagentException(
          "{0} is not a web address.", "Give one such as {1}.", site.variable, site.usual);
    }
    return address;
  }

  private Path cache() {
    return files.apply(variable("XDG_CACHE_HOME").orElse("~/.cache")).resolve("iagent/models");
  }

  // People write local/data/x.gguf for /data/x.gguf too, where one slash does both jobs.
  private Path ownFile(LocalName name) {
    Path near = files.apply(name.source());
    if (Files.exists(near) || name.source().contains(":")) { // C:\x.gguf has its own root.
      return near;
    }
    Path fromRoot = files.apply("/" + name.source());
    return Files.exists(fromRoot) ? fromRoot : near;
  }

  private Optional<String> variable(String name) {
    return variables.apply(name).filter(value -> !value.isBlank());
  }
}
