package stub.sun.nio.fs;

import demitasse.Body;
import demitasse.Renamed;
import demitasse.os.Errno;
import demitasse.os.Fs;
import demitasse.os.Host;
import demitasse.os.Io;
import demitasse.os.Memory;
import demitasse.os.Names;
import demitasse.os.Nio;
import demitasse.os.Stat;

/** A directory stream is named by its descriptor. */
final class UnixNativeDispatcher_ {
    /** Every capability that a release asks about: the low bits are system calls, bit 16 is birth times. */
    @Body
    static int init() {
        return 0b11_1110 | 1 << 16;
    }

    @Body
    static byte[] strerror(int errno) {
        return Names.encode(Errno.text(errno));
    }

    @Body
    static byte[] getcwd() throws UnixException_ {
        byte[] buffer = new byte[Fs.PATH_MAX];
        return Nio.name(buffer, Fs.workingDirectory(buffer));
    }

    // Descriptors.

    @Body
    static int open0(long path, int flags, int mode) throws UnixException_ {
        return openat0(Fs.AT_FDCWD, path, flags, mode);
    }

    @Body
    static int openat0(int directory, long path, int flags, int mode) throws UnixException_ {
        return Errno.checkUnix(Io.open(directory, Memory.string(path), flags, mode, false));
    }

    @Body
    static int dup(int fd) throws UnixException_ {
        return Errno.checkUnix(Io.duplicate(fd));
    }

    @Body
    static void close0(int fd) throws UnixException_ {
        int result = Io.close(fd);
        if (result < 0 && Host.release() > 17) {
            throw new UnixException_(-result);
        }
    }

    @Body
    @Renamed
    static int read(int fd, long address, int length) throws UnixException_ {
        return Errno.checkUnix(Io.readAt(fd, address, length, Io.CURRENT));
    }

    @Body
    @Renamed
    static int write(int fd, long address, int length) throws UnixException_ {
        return Errno.checkUnix(Io.writeAt(fd, address, length, Io.CURRENT));
    }

    // Names.

    @Body
    static void link0(long existing, long path) throws UnixException_ {
        Errno.checkUnix(Fs.link(Memory.string(existing), Memory.string(path)));
    }

    @Body
    static void symlink0(long target, long path) throws UnixException_ {
        Errno.checkUnix(Fs.symbolicLink(Memory.string(target), Memory.string(path)));
    }

    @Body
    static void unlink0(long path) throws UnixException_ {
        unlinkat0(Fs.AT_FDCWD, path, 0);
    }

    @Body
    static void rmdir0(long path) throws UnixException_ {
        unlinkat0(Fs.AT_FDCWD, path, Fs.AT_REMOVEDIR);
    }

    @Body
    static void unlinkat0(int directory, long path, int flags) throws UnixException_ {
        Errno.checkUnix(Fs.unlink(directory, Memory.string(path), flags));
    }

    @Body
    static void mknod0(long path, int mode, long device) throws UnixException_ {
        Errno.checkUnix(Fs.makeNode(Memory.string(path), mode, device));
    }

    @Body
    static void mkdir0(long path, int mode) throws UnixException_ {
        Errno.checkUnix(Fs.makeDirectory(Memory.string(path), mode));
    }

    @Body
    static void rename0(long from, long to) throws UnixException_ {
        renameat0(Fs.AT_FDCWD, from, Fs.AT_FDCWD, to);
    }

    @Body
    static void renameat0(int fromDirectory, long from, int toDirectory, long to) throws UnixException_ {
        Errno.checkUnix(Fs.rename(fromDirectory, Memory.string(from), toDirectory, Memory.string(to)));
    }

    @Body
    static byte[] readlink0(long path) throws UnixException_ {
        byte[] buffer = new byte[Fs.PATH_MAX];
        return Nio.name(buffer, Fs.readLink(Memory.string(path), buffer));
    }

    @Body
    static byte[] realpath0(long path) throws UnixException_ {
        byte[] buffer = new byte[Fs.PATH_MAX];
        return Nio.name(buffer, Fs.realPath(Memory.string(path), buffer));
    }

    // Directories.

    @Body
    static long opendir0(long path) throws UnixException_ {
        return Errno.checkUnix(Fs.openDirectory(Memory.string(path)));
    }

    @Body
    static long fdopendir(int fd) throws UnixException_ {
        Stat stat = new Stat(fd, Fs.SELF, 0);
        Errno.checkUnix(stat.result);
        return Errno.checkUnix(stat.type() == Stat.DIRECTORY ? fd : -Errno.ENOTDIR);
    }

    @Body
    static void closedir(long directory) throws UnixException_ {
        Errno.checkUnix(Io.close((int) directory));
    }

    @Body
    @Renamed
    static byte[] readdir(long directory) throws UnixException_ {
        byte[] buffer = new byte[4 * Fs.NAME_MAX];
        int length = Fs.nextEntry((int) directory, buffer);
        return length == 0 ? null : Nio.name(buffer, length);
    }

    // Attributes.

    @Body
    static void stat0$$(long path, UnixFileAttributes_ attributes) throws UnixException_ {
        fstatat0(Fs.AT_FDCWD, path, 0, attributes);
    }

    @Body
    static int stat0(long path, UnixFileAttributes_ attributes) {
        return -Nio.stat(Fs.AT_FDCWD, Memory.string(path), 0, attributes);
    }

    @Body
    static void access0$$(long path, int mode) throws UnixException_ {
        Errno.checkUnix(Fs.access(Memory.string(path), mode));
    }

    @Body
    static int access0(long path, int mode) {
        return -Fs.access(Memory.string(path), mode);
    }

    @Body
    static boolean exists0(long path) {
        return Fs.access(Memory.string(path), 0) == 0;
    }

    @Body
    static int stat1(long path) {
        return (int) new Stat(Fs.AT_FDCWD, Memory.string(path), 0).fields[Stat.MODE];
    }

    @Body
    static void lstat0(long path, UnixFileAttributes_ attributes) throws UnixException_ {
        fstatat0(Fs.AT_FDCWD, path, Fs.AT_SYMLINK_NOFOLLOW, attributes);
    }

    @Body
    @Renamed
    static void fstat(int fd, UnixFileAttributes_ attributes) throws UnixException_ {
        Errno.checkUnix(Nio.stat(fd, Fs.SELF, 0, attributes));
    }

    @Body
    static void fstatat0(int directory, long path, int flags, UnixFileAttributes_ attributes) throws UnixException_ {
        Errno.checkUnix(Nio.stat(directory, Memory.string(path), flags, attributes));
    }

    @Body
    static void statvfs0(long path, UnixFileStoreAttributes_ attributes) throws UnixException_ {
        long[] volume = new long[Fs.VOLUME_FIELDS];
        Errno.checkUnix(Fs.volume(Fs.AT_FDCWD, Memory.string(path), volume));
        attributes.f_frsize = volume[Fs.FRAGMENT_SIZE];
        attributes.f_blocks = volume[Fs.BLOCKS];
        attributes.f_bfree = volume[Fs.FREE_BLOCKS];
        attributes.f_bavail = volume[Fs.USABLE_BLOCKS];
    }

    @Body
    static void chown0(long path, int user, int group) throws UnixException_ {
        Errno.checkUnix(Fs.setOwner(Fs.AT_FDCWD, Memory.string(path), user, group, 0));
    }

    @Body
    static void lchown0(long path, int user, int group) throws UnixException_ {
        Errno.checkUnix(Fs.setOwner(Fs.AT_FDCWD, Memory.string(path), user, group, Fs.AT_SYMLINK_NOFOLLOW));
    }

    @Body
    @Renamed
    static void fchown(int fd, int user, int group) throws UnixException_ {
        Errno.checkUnix(Fs.setOwner(fd, Fs.SELF, user, group, 0));
    }

    @Body
    static void chmod0(long path, int mode) throws UnixException_ {
        Errno.checkUnix(Fs.setMode(Fs.AT_FDCWD, Memory.string(path), mode, 0));
    }

    @Body
    @Renamed
    static void fchmod(int fd, int mode) throws UnixException_ {
        Errno.checkUnix(Fs.setMode(fd, Fs.SELF, mode, 0));
    }

    @Body
    static void fchmodat0(int directory, long path, int mode, int flags) throws UnixException_ {
        Errno.checkUnix(Fs.setMode(directory, Memory.string(path), mode, flags));
    }

    @Body
    static boolean fchmodatNoFollowSupported0() {
        return false;
    }

    @Body
    static void utimes0(long path, long accessed, long modified) throws UnixException_ {
        Nio.setTimes(Fs.AT_FDCWD, Memory.string(path), accessed, modified, 1_000_000, 0);
    }

    @Body
    static void lutimes0(long path, long accessed, long modified) throws UnixException_ {
        Nio.setTimes(Fs.AT_FDCWD, Memory.string(path), accessed, modified, 1_000_000, Fs.AT_SYMLINK_NOFOLLOW);
    }

    @Body
    @Renamed
    static void futimes(int fd, long accessed, long modified) throws UnixException_ {
        Nio.setTimes(fd, Fs.SELF, accessed, modified, 1_000_000, 0);
    }

    @Body
    @Renamed
    static void futimens(int fd, long accessed, long modified) throws UnixException_ {
        Nio.setTimes(fd, Fs.SELF, accessed, modified, 1_000_000_000, 0);
    }

    @Body
    static void utimensat0(int directory, long path, long accessed, long modified, int flags) throws UnixException_ {
        Nio.setTimes(directory, Memory.string(path), accessed, modified, 1_000_000_000, flags);
    }

    @Body
    static int fgetxattr0(int fd, long name, long value, int length) throws UnixException_ {
        return Errno.checkUnix(Fs.getAttribute(fd, Memory.string(name), value, length));
    }

    @Body
    static void fsetxattr0(int fd, long name, long value, int length) throws UnixException_ {
        Errno.checkUnix(Fs.setAttribute(fd, Memory.string(name), value, length));
    }

    @Body
    static void fremovexattr0(int fd, long name) throws UnixException_ {
        Errno.checkUnix(Fs.removeAttribute(fd, Memory.string(name)));
    }

    @Body
    static int flistxattr(int fd, long list, int length) throws UnixException_ {
        return Errno.checkUnix(Fs.listAttributes(fd, list, length));
    }

    // Users.

    @Body
    static byte[] getpwuid(int id) throws UnixException_ {
        return Nio.found(Host.userName(id));
    }

    @Body
    static byte[] getgrgid(int id) throws UnixException_ {
        return Nio.found(Host.groupName(id));
    }

    @Body
    static int getpwnam0(long name) {
        return Host.userNamed(Memory.string(name));
    }

    @Body
    static int getgrnam0(long name) {
        return Host.groupNamed(Memory.string(name));
    }
}
