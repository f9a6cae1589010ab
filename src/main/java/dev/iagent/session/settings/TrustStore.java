package dev.iagent.session.settings;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Secrets;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.changes.Stat;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's answers to one folder. Each is a small file in the user's own home, so kernels share
 * them with no lock. If home is not writable, only this kernel knows.
 */
public final class TrustStore {
  /** In the process's environment, a yes to the folder as it is when the kernel starts. */
  private static final String VARIABLE = "IAGENT_TRUST";

  /** What the user has said to a claim. */
  public enum Answer {
    YES,
    NO,
    NONE
  }

  private final Path place;
  private final Path version1;
  private final boolean trustsStart;
  private final Map<String, Answer> unsaved = new ConcurrentHashMap<>();
  private volatile Instant start = Instant.now();
  private volatile @Nullable Path vouchedList;

  TrustStore(Path home, Places places) {
    String name = Hashes.sha256(FileNames.text(Workspace.real(places.folder())));
    this.place = home.resolve("trust/v2").resolve(name);
    this.version1 = home.resolve("trust/v1").resolve(name);
    this.trustsStart = places.environment().getOrDefault(VARIABLE, "").equals("1");
  }

  /** For a process that opens its session late, or opens many. */
  public void startedAt(Instant moment) {
    start = moment;
  }

  public Answer answerTo(Claim claim) {
    if (trustsStart && claim.files().stream().allMatch(this::isAsAtStart)) {
      allowForNow(claim);
    }
    Answer held = unsaved.get(claim.content());
    if (held != null) {
      return held;
    }
    Path file = fileOf(claim);
    if (Files.isRegularFile(file)) {
      return TextFiles.read(file, file.toString(), 100).equals("yes\n") ? Answer.YES : Answer.NO;
    }
    return Stream.concat(Stream.of(claim.content()), claim.inVersion1().stream())
            .anyMatch(content -> Files.exists(version1.resolve("yes-" + Hashes.sha256(content))))
        ? Answer.YES
        : Answer.NONE;
  }

  public boolean allows(Claim claim) {
    return answerTo(claim) == Answer.YES;
  }

  /** Throws if one of these is a value, and nobody has said yes or no to it. */
  void requireAnswers(List<Claim> claims, Secrets secrets) {
    Text open =
        claims.stream()
            .filter(claim -> !claim.isOptional() && answerTo(claim) == Answer.NONE)
            .map(claim -> claim.plain(secrets))
            .reduce(Text.NONE, Text::then);
    if (!open.isEmpty()) {
      throw new IagentException(
          open.then(Text.of("That needs a yes, and nobody has given one.")), Claim.REMEDY);
    }
  }

  void vouchFor(Path list) {
    vouchedList = list;
  }

  boolean isVouchedFor(Path list) {
    return list.equals(vouchedList);
  }

  /** Keeps an answer. Returns false if that is only until the kernel ends. */
  public boolean keep(Claim claim, boolean yes) {
    try {
      AtomicFiles.writePrivately(
          fileOf(claim), (yes ? "yes\n" : "no\n").getBytes(StandardCharsets.UTF_8));
      unsaved.remove(claim.content());
      return true;
    } catch (IOException e) {
      unsaved.put(claim.content(), yes ? Answer.YES : Answer.NO);
      return false;
    }
  }

  /** Lets a claim pass in this kernel alone. */
  public void allowForNow(Claim claim) {
    unsaved.put(claim.content(), Answer.YES);
  }

  /** Whether nothing has written the file, or the link to it, since the kernel started. */
  public boolean isAsAtStart(Path file) {
    return !Stat.hasChangedSince(start, file) && !Stat.hasChangedSince(start, Workspace.real(file));
  }

  /** Takes back every answer. */
  public void forget() {
    Stream.of(place, version1)
        .filter(Files::exists)
        .forEach(
            folder ->
                Io.run(
                    Text.of("forget the consent in {0}", folder), () -> FileTree.delete(folder)));
  }

  private Path fileOf(Claim claim) {
    return place.resolve(Hashes.sha256(claim.content()));
  }
}
