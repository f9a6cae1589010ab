package dev.iagent.model.local;

import io.airlift.compress.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * Unpacks a .tar.gz, .zip or .conda file. It trusts the contents, so check the file's hash first.
 */
final class Unpacker {
  private static final int OWNER_MAY_RUN = 0100;

  private Unpacker() {}

  static void unpack(Path archive, Path folder) throws IOException {
    if (archive.toString().endsWith(".tar.gz")) {
      try (InputStream bytes = Files.newInputStream(archive)) {
        untar(new GZIPInputStream(bytes), folder);
      }
      return;
    }
    try (var zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : zip.stream().filter(each -> !each.isDirectory()).toList()) {
        if (archive.toString().endsWith(".zip")) {
          Files.copy(zip.getInputStream(entry), placeOf(entry.getName(), folder));
        } else if (entry.getName().startsWith("pkg-")) { // The rest is conda's own metadata.
          untar(new ZstdInputStream(zip.getInputStream(entry)), folder);
        }
      }
    }
  }

  private static void untar(InputStream bytes, Path folder) throws IOException {
    try (var tar = new TarArchiveInputStream(bytes)) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        Path place = placeOf(entry.getName(), folder);
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(place, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
          Files.createLink(place, folder.resolve(entry.getLinkName()));
        } else if (!entry.isDirectory()) {
          Files.copy(tar, place, StandardCopyOption.REPLACE_EXISTING);
          place.toFile().setExecutable((entry.getMode() & OWNER_MAY_RUN) != 0);
        }
      }
    }
  }

  private static Path placeOf(String name, Path folder) throws IOException {
    Path place = folder.resolve(name).normalize();
    if (!place.startsWith(folder)) {
      throw new IOException(name + " is outside the archive");
    }
    Files.createDirectories(Objects.requireNonNull(place.getParent()));
    return place;
  }
}
