package stub.java.io;

import demitasse.Body;
import demitasse.Renamed;
import demitasse.os.CanonicalPath;
import demitasse.os.Errno;
import demitasse.os.Fs;
import demitasse.os.Io;
import demitasse.os.Names;
import demitasse.os.Stat;
import java.io.IOException;

final class UnixFileSystem_ {
    static int BA_EXISTS, BA_REGULAR, BA_DIRECTORY, SPACE_TOTAL, SPACE_FREE;

    @Body
    String canonicalize0(String path) throws IOException {
        return CanonicalPath.of(path);
    }

    @Body
    int getBooleanAttributes0(File_ file) {
        Stat stat = Stat.of(file.path);
        int type = stat.type();
        return stat.result < 0
                ? 0
                : BA_EXISTS | (type == Stat.REGULAR ? BA_REGULAR : type == Stat.DIRECTORY ? BA_DIRECTORY : 0);
    }

    /** The bits of {@code access} are those of {@code access(2)}, here and below. */
    @Body
    @Renamed
    boolean checkAccess(File_ file, int access) {
        return Fs.access(Names.encode(file.path), access) == 0;
    }

    @Body
    @Renamed
    boolean setPermission(File_ file, int access, boolean enable, boolean ownerOnly) {
        int bits = access * (ownerOnly ? 0100 : 0111);
        Stat stat = Stat.of(file.path);
        int mode = (int) stat.fields[Stat.MODE] & 07777;
        return stat.result == 0
                && Fs.setMode(Fs.AT_FDCWD, Names.encode(file.path), enable ? mode | bits : mode & ~bits, 0) == 0;
    }

    @Body
    @Renamed
    boolean setReadOnly(File_ file) {
        return setPermission(file, 2, false, false);
    }

    @Body
    @Renamed
    long getLastModifiedTime(File_ file) {
        long[] fields = Stat.of(file.path).fields;
        return fields[Stat.MODIFIED] * 1000 + fields[Stat.MODIFIED + 1] / 1_000_000;
    }

    @Body
    @Renamed
    boolean setLastModifiedTime(File_ file, long millis) {
        long[] times = {0, Fs.OMIT, millis / 1000, millis % 1000 * 1_000_000};
        return Fs.setTimes(Fs.AT_FDCWD, Names.encode(file.path), times, 0) == 0;
    }

    @Body
    @Renamed
    long getLength(File_ file) {
        return Stat.of(file.path).fields[Stat.SIZE];
    }

    @Body
    @Renamed
    boolean createFileExclusively(String path) throws IOException {
        int fd = Io.open(Fs.AT_FDCWD, Names.encode(path), Io.O_RDWR | Io.O_CREAT | Io.O_EXCL, 0666, false);
        if (fd == -Errno.EEXIST) {
            return false;
        }
        Errno.check(Io.close(Errno.check(fd)));
        return true;
    }

    @Body
    boolean delete0(File_ file) {
        byte[] path = Names.encode(file.path);
        int result = Fs.unlink(Fs.AT_FDCWD, path, 0);
        return (result == -Errno.EISDIR ? Fs.unlink(Fs.AT_FDCWD, path, Fs.AT_REMOVEDIR) : result) == 0;
    }

    @Body
    @Renamed
    String[] list(File_ file) {
        return Fs.list(file.path);
    }

    @Body
    @Renamed
    boolean createDirectory(File_ file) {
        return Fs.makeDirectory(Names.encode(file.path), 0777) == 0;
    }

    @Body
    boolean rename0(File_ from, File_ to) {
        return Fs.rename(Fs.AT_FDCWD, Names.encode(from.path), Fs.AT_FDCWD, Names.encode(to.path)) == 0;
    }

    @Body
    @Renamed
    long getSpace(File_ file, int kind) {
        long[] volume = new long[Fs.VOLUME_FIELDS];
        Fs.volume(Fs.AT_FDCWD, Names.encode(file.path), volume);
        int blocks = kind == SPACE_TOTAL ? Fs.BLOCKS : kind == SPACE_FREE ? Fs.FREE_BLOCKS : Fs.USABLE_BLOCKS;
        return volume[Fs.FRAGMENT_SIZE] * volume[blocks];
    }

    @Body
    long getNameMax0(String path) {
        long[] volume = new long[Fs.VOLUME_FIELDS];
        boolean known = path != null && Fs.volume(Fs.AT_FDCWD, Names.encode(path), volume) == 0;
        return known ? volume[Fs.LONGEST_NAME] : Fs.NAME_MAX;
    }
}
