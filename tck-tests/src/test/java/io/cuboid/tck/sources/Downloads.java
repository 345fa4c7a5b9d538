package io.cuboid.tck.sources;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** Installs a heavy server the first time that a test needs it, and keeps it for later runs. */
public final class Downloads {
  private static final int LIMIT_MINUTES = 30;

  /** Root's home is closed to the ordinary user that some servers must run as. */
  private static final Path CACHE =
      Path.of(
              System.getProperty(
                  "cuboid.tck.cache",
                  (Installation.AS_ROOT
                          ? "/var/cache"
                          : System.getProperty("user.home") + "/.cache")
                      + "/cuboid-tck"))
          .toAbsolutePath();

  private Downloads() {}

  /** The prefix in which a package of conda-forge is installed. */
  public static Path conda(String name, String version, String... options)
      throws IOException, InterruptedException {
    return install(
        name + "-" + version,
        folder -> {
          List<String> command =
              new ArrayList<>(List.of(micromamba(name), "create", "--yes", "--quiet"));
          command.addAll(List.of("--prefix", folder.toString()));
          command.addAll(List.of("--override-channels", "--channel", "conda-forge"));
          command.addAll(List.of(options));
          command.add(name + "=" + version);
          return command;
        });
  }

  /**
   * Debian's packages, unpacked: installing them would take root, and would start their services.
   */
  static Path debian(String... packages) throws IOException, InterruptedException {
    String script =
        """
        mkdir -p "$0/lists/partial" && cd "$0"
        apt() { apt-get -o Dir::State::lists="$0/lists" -o Dir::Cache="$0" "$@"; }
        apt update
        apt download "$@"
        for package in *.deb; do dpkg-deb --extract "$package" .; done
        rm -r lists
        """;
    return install(
        packages[0] + "-debian",
        folder ->
            Stream.concat(Stream.of("sh", "-ec", script, folder.toString()), Stream.of(packages))
                .toList());
  }

  /** A folder of the jars that a POM depends on. */
  static Path jars(String name, Path pom) throws IOException, InterruptedException {
    return install(
        name + "-" + Integer.toHexString(Files.readString(pom).hashCode()),
        folder ->
            List.of(
                Path.of(System.getProperty("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "--quiet",
                "--file=" + pom.toAbsolutePath(),
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies",
                "-Dmaven.repo.local=" + System.getProperty("localRepository"),
                "-DincludeScope=runtime",
                "-DoutputDirectory=" + folder));
  }

  /** Builds may run side by side, and one may have been stopped halfway through an install. */
  private static synchronized Path install(String name, Function<Path, List<String>> command)
      throws IOException, InterruptedException {
    Path folder = Files.createDirectories(CACHE).resolve(name);
    Path finished = folder.resolve("installed");
    Path log = CACHE.resolve(name + ".log");
    try (FileChannel guard = FileChannel.open(CACHE.resolve(name + ".lock"), CREATE, WRITE)) {
      guard.lock();
      if (Files.notExists(finished)) {
        Installation.delete(folder);
        Process installer =
            new ProcessBuilder(command.apply(folder))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        if (!installer.waitFor(LIMIT_MINUTES, TimeUnit.MINUTES) || installer.exitValue() != 0) {
          installer.destroyForcibly();
          throw new IOException("Could not install " + name + ":\n" + Files.readString(log));
        }
        Files.createFile(finished);
      }
    }
    return folder;
  }

  /** A program on the PATH. */
  public static Optional<Path> program(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst();
  }

  private static String micromamba(String wanted) {
    return program("micromamba")
        .map(Path::toString)
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "-Pfull installs %s with micromamba, which is not on the PATH. Install micromamba and run it again."
                        .formatted(wanted)));
  }
}
