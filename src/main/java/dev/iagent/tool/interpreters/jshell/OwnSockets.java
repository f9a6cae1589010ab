package dev.iagent.tool.interpreters.jshell;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The TCP sockets of this process, as the system lists them. Java's HTTP clients give a proxy no
 * password unless each is told to, so this is how the gateway knows them from other programs.
 */
record OwnSockets(List<Ends> all) {
  private static final Path PROC = Path.of("/proc/self");

  /** Each is an address and a port. A listener's other end is empty, or has port 0. */
  record Ends(String near, String far) {}

  /** There are none if the system will not say. */
  static OwnSockets now() {
    String pid = Long.toString(ProcessHandle.current().pid());
    try {
      if (Files.exists(PROC.resolve("net/tcp"))) {
        return ofProc();
      }
      return File.separatorChar == '\\'
          ? ofNetstat(output(System.getenv("SystemRoot") + "\\System32\\netstat", "-ano"), pid)
          : ofLsof(output("/usr/sbin/lsof", "-nP", "-Fn", "-a", "-iTCP", "-p", pid));
    } catch (IOException e) {
      return new OwnSockets(List.of());
    }
  }

  /** Whether a connection that a listener on 127.0.0.1 has accepted comes from here. */
  boolean made(Socket accepted) {
    return all.contains(
        new Ends(
            accepted.getInetAddress().getHostAddress() + ":" + accepted.getPort(),
            "127.0.0.1:" + accepted.getLocalPort()));
  }

  boolean listenOn(int port) {
    return all.stream()
        .anyMatch(ends -> ends.near.endsWith(":" + port) && ends.far.matches("(.*:0)?"));
  }

  static OwnSockets ofLsof(String output) {
    return new OwnSockets(
        output
            .lines()
            .filter(line -> line.startsWith("n"))
            .map(line -> (line.substring(1) + "->").replaceAll("\\[::(?:ffff:)?([\\d.]+)]", "$1"))
            .map(line -> line.split("->", -1))
            .map(ends -> new Ends(ends[0], ends[1]))
            .toList());
  }

  static OwnSockets ofNetstat(String output, String pid) {
    return new OwnSockets(
        rows(output)
            .filter(row -> row[0].equals("TCP") && row[row.length - 1].equals(pid))
            .map(row -> new Ends(row[1], row[2]))
            .toList());
  }

  private static OwnSockets ofProc() throws IOException {
    Set<String> open;
    try (Stream<Path> descriptors = Files.list(PROC.resolve("fd"))) {
      open = descriptors.map(OwnSockets::target).collect(Collectors.toSet());
    }
    Path six = PROC.resolve("net/tcp6");
    String table =
        Files.readString(PROC.resolve("net/tcp"))
            + (Files.exists(six) ? Files.readString(six) : "");
    return new OwnSockets(
        rows(table)
            .filter(row -> open.contains("socket:[" + row[9] + "]"))
            .map(row -> new Ends(fromHex(row[1]), fromHex(row[2])))
            .toList());
  }

  /** For 0100007F:1F90 it gives 127.0.0.1:8080, also if that is the end of an IPv6 address. */
  private static String fromHex(String end) {
    int colon = end.indexOf(':');
    ByteBuffer ip = ByteBuffer.allocate(4).order(ByteOrder.nativeOrder());
    ip.putInt(Integer.parseUnsignedInt(end, colon - 8, colon, 16));
    return IntStream.range(0, 4)
            .mapToObj(at -> Integer.toString(ip.get(at) & 0xff))
            .collect(Collectors.joining("."))
        + ":"
        + Integer.parseInt(end.substring(colon + 1), 16);
  }

  private static String target(Path descriptor) {
    try {
      return Files.readSymbolicLink(descriptor).toString();
    } catch (IOException e) {
      return ""; // It has just been closed.
    }
  }

  private static Stream<String[]> rows(String table) {
    return table.lines().map(line -> line.strip().split("\\s+"));
  }

  private static String output(String... command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (InputStream out = process.getInputStream()) {
      return new String(out.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }
}
