package io.cuboid.columnar;

import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * Who may use a store's new files. A new directory is its owner's alone, and files follow their
 * directory, so a store that its owner has shared stays shared. The umask applies on top.
 */
final class FileModes {
  private FileModes() {}

  static FileAttribute<?>[] ofDirectory(Path directory) {
    return isPosix(directory) ? attributes("rwx------") : new FileAttribute<?>[0];
  }

  /** For those who may enter the directory. */
  static FileAttribute<?>[] ofFileIn(Path directory) throws IOException {
    return forThoseWho(GROUP_EXECUTE, OTHERS_EXECUTE, directory);
  }

  /** For those who may write the directory, and so could change any definition anyway. */
  static FileAttribute<?>[] ofSecretIn(Path directory) throws IOException {
    return forThoseWho(GROUP_WRITE, OTHERS_WRITE, directory);
  }

  static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static FileAttribute<?>[] forThoseWho(
      PosixFilePermission group, PosixFilePermission others, Path directory) throws IOException {
    if (!isPosix(directory)) {
      return new FileAttribute<?>[0];
    }
    Set<PosixFilePermission> granted = Files.getPosixFilePermissions(directory);
    return attributes(
        "rw-"
            + (granted.contains(group) ? "rw-" : "---")
            + (granted.contains(others) ? "rw-" : "---"));
  }

  private static FileAttribute<?>[] attributes(String mode) {
    return new FileAttribute<?>[] {
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
    };
  }
}
