package io.cuboid.columnar;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;

/**
 * Who may use a store's new files. A new directory is its owner's alone, and files follow their
 * directory, so a store that its owner has shared stays shared. The umask applies on top. They also
 * take its owner and group, so that a write by the superuser locks nobody out.
 */
public final class FileModes {
  private FileModes() {}

  /** Makes a directory inside a store, with any above it, unless it exists. */
  public static Path createDirectories(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      Path parent = createDirectories(parentOf(directory));
      Files.createDirectories(directory, forThoseWho(GROUP_EXECUTE, OTHERS_EXECUTE, parent, "rwx"));
      inheritOwner(directory);
    }
    return directory;
  }

  /** Makes an empty file inside a store, unless it exists. */
  public static Path createFile(Path file) throws IOException {
    try {
      inheritOwner(Files.createFile(file, ofFileIn(parentOf(file))));
    } catch (FileAlreadyExistsException e) {
      // It keeps its mode and owner.
    }
    return file;
  }

  /** Opens a file that the options may create. */
  static FileChannel open(Path file, Set<? extends OpenOption> options, FileAttribute<?>[] mode)
      throws IOException {
    FileChannel channel = FileChannel.open(file, options, mode);
    try {
      inheritOwner(file);
      return channel;
    } catch (Throwable e) {
      channel.close();
      throw e;
    }
  }

  /** Follows no link, which could hand over a file outside the store. */
  private static void inheritOwner(Path file) throws IOException {
    if (!isPosix(file)) {
      return;
    }
    PosixFileAttributes wanted = Files.readAttributes(parentOf(file), PosixFileAttributes.class);
    PosixFileAttributes given =
        Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
    if (given.owner().equals(wanted.owner()) && given.group().equals(wanted.group())) {
      return;
    }
    PosixFileAttributeView view =
        Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS);
    try {
      view.setGroup(wanted.group());
      view.setOwner(wanted.owner());
    } catch (FileSystemException notPermitted) {
      // Only the superuser gives files away. Others write because the store is shared with them.
    }
  }

  private static Path parentOf(Path file) {
    return Objects.requireNonNull(file.toAbsolutePath().getParent());
  }

  static FileAttribute<?>[] ofDirectory(Path directory) {
    return isPosix(directory) ? attributes("rwx------") : new FileAttribute<?>[0];
  }

  /** The mode of a file that is open to all who may enter the directory. */
  static FileAttribute<?>[] ofFileIn(Path directory) throws IOException {
    return forThoseWho(GROUP_EXECUTE, OTHERS_EXECUTE, directory, "rw-");
  }

  /**
   * The mode of a file with secrets: open to those who may write the directory, and so could change
   * any definition anyway.
   */
  static FileAttribute<?>[] ofSecretIn(Path directory) throws IOException {
    return forThoseWho(GROUP_WRITE, OTHERS_WRITE, directory, "rw-");
  }

  static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  private static FileAttribute<?>[] forThoseWho(
      PosixFilePermission group, PosixFilePermission others, Path directory, String mode)
      throws IOException {
    if (!isPosix(directory)) {
      return new FileAttribute<?>[0];
    }
    Set<PosixFilePermission> granted = Files.getPosixFilePermissions(directory);
    return attributes(
        mode
            + (granted.contains(group) ? mode : "---")
            + (granted.contains(others) ? mode : "---"));
  }

  private static FileAttribute<?>[] attributes(String mode) {
    return new FileAttribute<?>[] {
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
    };
  }
}
