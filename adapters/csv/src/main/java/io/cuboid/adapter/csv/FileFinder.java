package io.cuboid.adapter.csv;

import io.cuboid.spi.error.SqlState;
import io.cuboid.spi.source.FileAccess;
import io.cuboid.spi.type.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** Finds files: those that are a folder's tables, and those that a path or a glob names. */
record FileFinder(Path directory, FileAccess access) {
  private static final Pattern TABLE_FILE = Pattern.compile("(?is)(.+)\\.[ct]sv(\\.gz)?");

  /** The folders before the first wildcard, and the rest. */
  private static final Pattern GLOB = Pattern.compile("(?s)([^*?\\[{]*[/\\\\])?(.*[*?\\[{].*)");

  FileFinder {
    access.require(directory);
  }

  static Path resolve(Path base, String path) {
    try {
      return base.resolve(path).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw SqlState.BAD_ARGUMENT.error("'" + path + "' is no path: " + e.getReason(), e);
    }
  }

  /** The files by their base name, which two may share. */
  Map<String, List<Path>> tables() {
    if (!Files.isDirectory(directory)) {
      throw SqlState.SOURCE_UNREACHABLE.error("There is no folder " + directory);
    }
    Map<String, List<Path>> tables = new TreeMap<>();
    for (Path file : filesBelow(directory, 1)) {
      Matcher name = TABLE_FILE.matcher(nameOf(file));
      if (name.matches()) {
        tables.computeIfAbsent(name.group(1), unused -> new ArrayList<>()).add(file);
      }
    }
    return tables;
  }

  /**
   * The file at a path, or else the files that it matches as a glob, sorted by name. It is an error
   * if there are none.
   */
  List<Path> matching(String path) {
    Matcher glob = GLOB.matcher(path);
    boolean wild = glob.matches();
    if (wild) {
      List<Path> files = expand(glob.group(1) == null ? "" : glob.group(1), glob.group(2));
      if (!files.isEmpty()) {
        return files;
      }
    } else if (Files.isRegularFile(access.require(resolve(directory, path)))) {
      return List.of(resolve(directory, path));
    }
    List<String> near = filesBelow(directory, 1).stream().map(this::nameOf).toList();
    throw SqlState.UNKNOWN_TABLE.error(
        "No file matches '" + path + "' from " + directory + Names.suggestion(path, near));
  }

  /** The file as messages name it. */
  String nameOf(Path file) {
    return (file.startsWith(directory) ? directory.relativize(file) : file).toString();
  }

  private List<Path> expand(String folders, String glob) {
    Path base = access.require(resolve(directory, folders));
    // Brackets are common in the names of real files, and a real name wins.
    if (!glob.contains("*")
        && !glob.contains("?")
        && Files.isRegularFile(access.require(resolve(base, glob)))) {
      return List.of(resolve(base, glob));
    }
    try {
      // As in a shell, **/ also matches no folder at all.
      PathMatcher matcher =
          base.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
      int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
      return filesBelow(base, depth).stream()
          .filter(file -> matcher.matches(base.relativize(file)))
          .toList();
    } catch (PatternSyntaxException e) {
      throw SqlState.BAD_ARGUMENT.error("'" + glob + "' is no glob: " + e.getDescription(), e);
    }
  }

  /** Leaves out hidden files, and the lock files of office programs. */
  private List<Path> filesBelow(Path base, int depth) {
    if (!Files.isDirectory(base)) {
      return List.of();
    }
    try (Stream<Path> files =
        Files.find(base, depth, (file, is) -> is.isRegularFile(), FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> !String.valueOf(file.getFileName()).startsWith("."))
          .filter(file -> !String.valueOf(file.getFileName()).startsWith("~$"))
          .filter(access::allows)
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw SqlState.IO_ERROR.error("Cannot list " + base + ": " + e, e);
    }
  }
}
