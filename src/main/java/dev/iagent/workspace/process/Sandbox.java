package dev.iagent.workspace.process;

import dev.iagent.util.Archives;
import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Cancellation;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Lazy;
import dev.iagent.util.Secrets;
import dev.iagent.util.StateFiles;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.Text;
import dev.iagent.util.TextFiles;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Confinement.Mode;
import dev.iagent.workspace.process.Confinement.Role;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Confines the processes of one workspace with bubblewrap. Each gets a sandbox of its own, and all
 * share one private temp folder.
 *
 * <p>Bubblewrap's --die-with-parent is not used, as it would end what a command leaves running, nor
 * --new-session, which would leave the process group by which {@link ProcessTree} ends it all.
 */
final class Sandbox implements AutoCloseable {
  // Apart from the rest of /tmp, so that whatever else appears there was put there on purpose.
  private static final String TEMP = ".tmp";

  private final Workspace workspace;

  private final KeyFiles keyFiles;
  private final UserPlaces places;
  private final Path claim;
  private final Lazy<List<Path>> toolchains;
  private final Lazy<Bubblewrap> bubblewrap;
  private final Set<Path> knownInTemp = new HashSet<>();
  // Remembered, so that removing a link to one of them does not uncover it.
  private final Set<Path> credentials = new HashSet<>();

  private @Nullable Path scratch;

  Sandbox(Workspace workspace, Programs programs, Secrets secrets) {
    this.keyFiles = new KeyFiles(secrets);
    this.workspace = workspace;
    this.bubblewrap = new Lazy<>(() -> Bubblewrap.probe(programs));
    this.places = new UserPlaces(programs.environment());
    this.toolchains = new Lazy<>(new Toolchains(places, programs)::all);
    this.claim = workspace.stateFolder().resolve(TemporaryNames.of("claim"));
  }

  boolean holds(Confinement confinement) {
    return lack(confinement) == null;
  }

  private @Nullable NoSandbox lack(Confinement confinement) {
    return confinement.mode() == Mode.OFF ? NoSandbox.SWITCHED_OFF : bubblewrap.get().failure();
  }

  Text describe(Confinement confinement) {
    NoSandbox lack = lack(confinement);
    if (lack == null) {
      return Text.of(confinement.network() ? "sandbox on" : "sandbox on, no network");
    }
    if (confinement.mode() == Mode.ON) {
      return Text.of("no sandbox, so no commands: {0}", lack.reason());
    }
    return Text.of(
        confinement.network() ? "no sandbox: {0}" : "no sandbox: {0}, so the network is open",
        lack.reason());
  }

  void check(Confinement confinement) {
    NoSandbox lack = lack(confinement);
    if (lack != null) {
      throw new IagentException(describe(confinement).then(lack.quote()), lack.remedy());
    }
  }

  /** The command line that runs {@code argv} as confined as is asked for and possible. */
  synchronized List<String> wrap(List<String> argv, Confinement confinement, Role role)
      throws IOException {
    NoSandbox lack = lack(confinement);
    if (lack != null && confinement.mode() == Mode.ON) {
      throw new IagentException(
          "The setting sandbox is on, but {0}.",
          "{1} Then restart the kernel, or go without: %config sandbox=auto.",
          lack.reason().then(lack.quote()),
          lack.remedy());
    }
    if (lack != null) {
      return argv;
    }
    var words = new ArrayList<>(bubblewrap.get().words());
    if (!confinement.network() && role != Role.INSTALLER) {
      words.add("--unshare-net");
    }
    Map<String, String> variables = new TreeMap<>();
    Stream.of("TMPDIR", "TMP", "TEMP").forEach(name -> variables.put(name, "/tmp/" + TEMP));
    words.addAll(mounts(argv.get(0), confinement, role, variables).options());
    variables.forEach((name, value) -> words.addAll(List.of("--setenv", name, value)));
    words.addAll(List.of("--chdir", FileNames.text(workspace.root()), "--"));
    words.addAll(argv);
    return words;
  }

  /**
   * The user's "homes"; their "caches" and programs' data; what is "open" to a model even in a
   * home; and the settings files that are "closed", as they hold keys.
   */
  Map<String, Collection<Path>> places(Confinement confinement) {
    var open = new ArrayList<>(List.of(workspace.root()));
    if (holds(confinement)) {
      open.add(workspace.original());
    }
    open.addAll(toolchains.get());
    open.addAll(confinement.shown().get());
    return Map.ofEntries(
        Map.entry("homes", places.homes().toList()),
        Map.entry("caches", Caches.inUse(places)),
        Map.entry("open", open),
        Map.entry(
            "closed",
            keyFiles.masked(confinement.settingsFiles()).keySet().stream()
                .flatMap(file -> Stream.of(file, workspace.toCopy(file)))
                .distinct()
                .toList()));
  }

  /** Whether something is at a place, and a sandboxed process does not see it. */
  synchronized boolean hides(Path place, Confinement confinement, Role role) {
    Io.Call<Mounts> view = () -> mounts("", confinement, role, new HashMap<>());
    return Mounts.real(place)
        .anyMatch(real -> !Io.get(Text.of("look at {0}", place), view).isVisible(real));
  }

  /** What has been put in the private /tmp since this was last asked. */
  synchronized List<String> newInTemp() {
    String[] names = scratch == null ? null : scratch.resolve("tmp").toFile().list();
    return Stream.ofNullable(names)
        .flatMap(Stream::of)
        .filter(name -> !name.startsWith(".") && !name.startsWith("hsperfdata_"))
        .map(Mounts.TMP::resolve)
        .filter(knownInTemp::add)
        .map(FileNames::text)
        .sorted()
        .toList();
  }

  @Override
  public synchronized void close() {
    if (scratch == null) {
      return;
    }
    FileTree.discard(scratch);
    try {
      Files.delete(claim);
      Files.delete(workspace.stateFolder());
    } catch (IOException e) {
      // The state folder holds notes or another kernel's claim, so it stays.
    }
  }

  /** Puts a file in the private /tmp unless it is there, and gives the path that processes see. */
  synchronized Path handIn(String name, String text, Confinement confinement) throws IOException {
    Path file = privateTemp().resolve(name);
    // A command may have left a link there, which must not be written through.
    if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    }
    return holds(confinement) ? Mounts.TMP.resolve(name) : file;
  }

  /**
   * Gives a path at which sandboxed processes can read a place. One in the real /tmp is copied in.
   * One that is hidden on purpose is refused.
   */
  synchronized Path handIn(Path place, Confinement confinement) throws IOException {
    if (!holds(confinement) || !hides(place, confinement, Role.USER)) {
      return place;
    }
    List<Path> hidden =
        Stream.of(credentials, confinement.hidden(), confinement.settingsFiles())
            .flatMap(Collection::stream)
            .flatMap(Mounts::real)
            .toList();
    // A command may have left a link in the workspace, to have something else copied in.
    if (!place.startsWith(Mounts.TMP)
        || !place.toRealPath().equals(place)
        || hidden.stream().anyMatch(place::startsWith)) {
      throw new IagentException(
          "The sandbox hides {0}.", "Copy it to the notebook's folder.", place);
    }
    String name = "." + UUID.randomUUID() + "-" + FileNames.name(place);
    Path copy = privateTemp().resolveSibling(name);
    if (Files.isDirectory(place)) {
      FileTree.copy(place, copy, new Cancellation());
      hidden.stream()
          .filter(each -> each.startsWith(place))
          .forEach(each -> FileTree.discard(copy.resolve(place.relativize(each))));
    } else {
      Files.copy(place, copy);
    }
    Files.move(copy, privateTemp().resolve(name));
    return Mounts.TMP.resolve(name);
  }

  private Path privateTemp() throws IOException {
    if (scratch == null || !Files.exists(scratch.resolve("empty"))) {
      scratch = TemporaryNames.newFolder("sandbox");
      Files.createFile(scratch.resolve("empty"));
    }
    return Files.createDirectories(scratch.resolve("tmp"));
  }

  /** Adds to {@code variables} those that lead libraries to their caches. */
  private Mounts mounts(
      String program, Confinement confinement, Role role, Map<String, String> variables)
      throws IOException {
    Path temp = privateTemp();
    temp.resolve(TEMP).toFile().mkdir();
    var mounts = new Mounts(workspace, temp, temp.resolveSibling("empty"));
    places.needed().forEach(mounts::keep);
    // The program of a virtual environment is a link, and needs the folder that it is in too.
    UserPlaces.absolute(program)
        .flatMap(file -> Stream.of(file, file.resolveSibling("")))
        .forEach(mounts::keep);

    if (role == Role.MODEL) {
      places
          .homes()
          .flatMap(Mounts::real)
          .filter(home -> !workspace.toCopy(home).startsWith(workspace.root()))
          .sorted()
          .forEach(mounts::hide);
    }
    Path home = confinement.home();
    boolean hasHome = home != null && (home.toFile().mkdirs() || Files.isWritable(home));
    Path store =
        hasHome ? Objects.requireNonNull(home).resolve("caches") : temp.resolveSibling("caches");
    AtomicFiles.makePrivateFolder(store);
    variables.putAll(
        new Caches(places, workspace.original(), store).addTo(mounts, role != Role.MODEL));
    if (role == Role.MODEL) {
      Stream.concat(toolchains.get().stream(), confinement.shown().get().stream())
          .sorted()
          .forEach(mounts::reveal);
    }
    // pyenv rewrites these after each "pip install", and reports a failure if it cannot.
    places.pyenvShims().ifPresent(shims -> mounts.standIn(shims, temp.resolveSibling("shims")));

    if (!StateFiles.leadsElsewhere(workspace.stateFolder())) {
      claimStateFolder();
      mounts.protect(workspace.stateFolder());
    }
    places.credentials().flatMap(Mounts::real).forEach(credentials::add);
    Stream.concat(credentials.stream(), confinement.hidden().stream())
        .flatMap(Mounts::real)
        .sorted()
        .forEach(mounts::hide);
    if (role == Role.MODEL) {
      Map<Path, String> covered = keyFiles.masked(confinement.settingsFiles());
      for (Path file :
          UserPlaces.within(places.homes(), ".gitconfig").filter(Files::isReadable).toList()) {
        mounts.reveal(file);
        covered.put(Workspace.real(file), gitIdentity(file));
      }
      for (var file : covered.entrySet()) {
        Path copy = temp.resolveSibling(Hashes.sha256(file.getValue()));
        mounts.cover(
            file.getKey(), Files.exists(copy) ? copy : Files.writeString(copy, file.getValue()));
      }
    }
    Archives.ofCells().ifPresent(mounts::reveal);
    if (home != null) {
      shareInHome(Confinement.librariesIn(home), role == Role.INSTALLER, mounts);
      if (role == Role.USER) {
        shareInHome(Attic.allIn(home), /* mayWrite= */ false, mounts);
      }
    }
    mounts.pointsInTemp().forEach(knownInTemp::add);
    return mounts;
  }

  // A commit needs these lines. The others may hold passwords.
  private static String gitIdentity(Path file) throws IOException {
    return TextFiles.start(file)
        .lines()
        .filter(
            line -> line.matches("(?i)\\s*(\\[(user|init)]\\s*|(name|email|defaultBranch)\\s*=.*)"))
        .collect(Collectors.joining("\n", "[user]\n", "\n"));
  }

  // Made now, since a running interpreter cannot be shown a folder later.
  private static void shareInHome(Path folder, boolean mayWrite, Mounts mounts) throws IOException {
    if (folder.toFile().mkdirs() || Files.isDirectory(folder)) {
      mounts.share(folder.toRealPath(), mayWrite);
    }
  }

  // Only a folder that exists can be made read-only. An empty folder in it, which git does not
  // see, keeps another kernel from tidying it away while this one relies on it.
  private void claimStateFolder() throws IOException {
    try {
      Files.createDirectories(claim);
    } catch (IOException e) {
      if (!Files.exists(workspace.stateFolder()) && Files.isWritable(workspace.root())) {
        throw e;
      }
    }
  }
}
