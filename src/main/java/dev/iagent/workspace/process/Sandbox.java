package dev.iagent.workspace.process;

import dev.iagent.util.AtomicFiles;
import dev.iagent.util.Hashes;
import dev.iagent.util.IagentException;
import dev.iagent.util.Io;
import dev.iagent.util.Lazy;
import dev.iagent.util.Secrets;
import dev.iagent.util.StateFiles;
import dev.iagent.util.TemporaryNames;
import dev.iagent.util.TextFiles;
import dev.iagent.util.Version;
import dev.iagent.workspace.Attic;
import dev.iagent.workspace.FileNames;
import dev.iagent.workspace.FileTree;
import dev.iagent.workspace.Workspace;
import dev.iagent.workspace.process.Confinement.Mode;
import dev.iagent.workspace.process.Confinement.Role;
import dev.iagent.workspace.process.SearchPath.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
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
  private static final int MAX_SETTINGS_BYTES = 1_000_000;

  private final Workspace workspace;

  private final Secrets secrets;
  private final UserPlaces places;
  private final Path claim;
  private final Lazy<List<Path>> toolchains;
  private final Lazy<Bubblewrap> bubblewrap;
  private final Set<Path> knownInTemp = new HashSet<>();
  // Remembered, so that removing a link to one of them does not uncover it.
  private final Set<Path> credentials = new HashSet<>();

  private @Nullable Path scratch;

  Sandbox(Workspace workspace, Programs programs, Secrets secrets) {
    this.secrets = secrets;
    this.workspace = workspace;
    this.bubblewrap = new Lazy<>(() -> Bubblewrap.probe(programs));
    this.places = new UserPlaces(programs.environment());
    this.toolchains = new Lazy<>(new Toolchains(places, programs)::all);
    this.claim = workspace.stateFolder().resolve(TemporaryNames.of("claim"));
  }

  boolean holds(Confinement confinement) {
    return confinement.mode() != Mode.OFF && bubblewrap.get() instanceof Bubblewrap.Working;
  }

  String describe(Confinement confinement) {
    if (holds(confinement)) {
      return confinement.network() ? "sandbox on" : "sandbox on, no network";
    }
    String reason =
        confinement.mode() != Mode.OFF && bubblewrap.get() instanceof Bubblewrap.Unusable unusable
            ? unusable.reason()
            : "switched off";
    if (confinement.mode() == Mode.ON) {
      return "no sandbox, so no commands: " + reason;
    }
    return "no sandbox: " + reason + (confinement.network() ? "" : ", so the network is open");
  }

  void check(Confinement confinement) {
    if (confinement.mode() == Mode.OFF) {
      throw new IagentException(describe(confinement), "To confine commands, set sandbox to auto.");
    }
    if (bubblewrap.get() instanceof Bubblewrap.Unusable unusable) {
      throw new IagentException(describe(confinement) + unusable.quote(), unusable.remedy() + ".");
    }
  }

  /** The command line that runs {@code argv} as confined as is asked for and possible. */
  synchronized List<String> wrap(List<String> argv, Confinement confinement, Role role)
      throws IOException {
    if (confinement.mode() == Mode.ON && bubblewrap.get() instanceof Bubblewrap.Unusable unusable) {
      throw new IagentException(
          "The setting sandbox is on, but " + unusable.reason() + unusable.quote() + ".",
          unusable.remedy() + ". Then restart the kernel, or go without: %config sandbox=auto.");
    }
    if (confinement.mode() == Mode.OFF
        || !(bubblewrap.get() instanceof Bubblewrap.Working working)) {
      return argv;
    }
    var words = new ArrayList<>(working.words());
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
    open.addAll(toolchains.get());
    open.addAll(confinement.shown());
    return Map.ofEntries(
        Map.entry("homes", places.homes().toList()),
        Map.entry("caches", Caches.inUse(places)),
        Map.entry("open", open),
        Map.entry("closed", withoutKeys(confinement).keySet()));
  }

  /** The settings files that hold keys, each with its text as a model may see it. */
  private Map<Path, String> withoutKeys(Confinement confinement) {
    Map<Path, String> texts = new HashMap<>();
    for (Path file : confinement.settingsFiles()) {
      if (Files.isRegularFile(file)
          && Files.isReadable(file)
          && file.toFile().length() <= MAX_SETTINGS_BYTES) {
        String text = TextFiles.decode(TextFiles.bytes(file, file.toString(), MAX_SETTINGS_BYTES));
        if (secrets.foundIn(text)) {
          texts.put(Workspace.real(file), secrets.mask(text));
        }
      }
    }
    return texts;
  }

  /** Whether something is at a place, and a sandboxed process does not see it. */
  synchronized boolean hides(Path place, Confinement confinement, Role role) {
    return Mounts.real(place)
        .filter(
            real ->
                !Io.get("look at " + place, () -> mounts("", confinement, role, new HashMap<>()))
                    .isVisible(real))
        .isPresent();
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

  /** Adds to {@code variables} those that lead libraries to their caches. */
  private Mounts mounts(
      String program, Confinement confinement, Role role, Map<String, String> variables)
      throws IOException {
    if (scratch == null || !Files.exists(scratch.resolve("empty"))) {
      scratch = TemporaryNames.newFolder("sandbox");
      Files.createFile(scratch.resolve("empty"));
    }
    Path temp = Files.createDirectories(scratch.resolve("tmp"));
    temp.resolve(TEMP).toFile().mkdir();
    var mounts = new Mounts(workspace.root(), temp, scratch.resolve("empty"));
    places.needed().forEach(mounts::keep);
    // The program of a virtual environment is a link, and needs the folder that it is in too.
    UserPlaces.absolute(program)
        .flatMap(file -> Stream.of(file, file.resolveSibling("")))
        .forEach(mounts::keep);

    if (role == Role.MODEL) {
      places
          .homes()
          .flatMap(home -> Mounts.real(home).stream())
          .filter(home -> !home.startsWith(workspace.root()))
          .sorted()
          .forEach(mounts::hide);
    }
    Path home = confinement.home();
    boolean hasHome = home != null && (home.toFile().mkdirs() || Files.isWritable(home));
    Path store =
        hasHome ? Objects.requireNonNull(home).resolve("caches") : temp.resolveSibling("caches");
    AtomicFiles.makePrivateFolder(store);
    variables.putAll(new Caches(places, workspace.root(), store).addTo(mounts, role != Role.MODEL));
    if (role == Role.MODEL) {
      Stream.concat(toolchains.get().stream(), confinement.shown().stream())
          .sorted()
          .forEach(mounts::reveal);
    }
    // pyenv rewrites these after each "pip install", and reports a failure if it cannot.
    places.pyenvShims().ifPresent(shims -> mounts.standIn(shims, temp.resolveSibling("shims")));

    if (!StateFiles.leadsElsewhere(workspace.stateFolder())) {
      claimStateFolder();
      mounts.protect(workspace.stateFolder());
    }
    places.credentials().forEach(place -> Mounts.real(place).ifPresent(credentials::add));
    Stream.concat(credentials.stream(), confinement.hidden().stream())
        .flatMap(place -> Mounts.real(place).stream())
        .sorted()
        .forEach(mounts::hide);
    if (role == Role.MODEL) {
      Map<Path, String> covered = withoutKeys(confinement);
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
    mounts.reveal(Version.jar()); // Java cells run on it.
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
