package demitasse.os;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import stub.sun.nio.fs.UnixException_;
import stub.sun.nio.fs.UnixFileAttributes_;
import stub.sun.nio.fs.UnixMountEntry_;

/** What the natives of {@code sun.nio.fs} have in common. */
public final class Nio {
    private static final int COPY_STEP = 1 << 20;

    private Nio() {}

    /** Returns zero or a negated error number. */
    public static int stat(int directory, byte[] path, int flags, UnixFileAttributes_ attributes) {
        Stat stat = new Stat(directory, path, flags);
        long[] fields = stat.fields;
        attributes.st_mode = (int) fields[Stat.MODE];
        attributes.st_ino = fields[Stat.INODE];
        attributes.st_dev = fields[Stat.DEVICE];
        attributes.st_rdev = fields[Stat.SPECIAL_DEVICE];
        attributes.st_nlink = (int) fields[Stat.LINKS];
        attributes.st_uid = (int) fields[Stat.USER];
        attributes.st_gid = (int) fields[Stat.GROUP];
        attributes.st_size = fields[Stat.SIZE];
        attributes.st_atime_sec = fields[Stat.ACCESSED];
        attributes.st_atime_nsec = fields[Stat.ACCESSED + 1];
        attributes.st_mtime_sec = fields[Stat.MODIFIED];
        attributes.st_mtime_nsec = fields[Stat.MODIFIED + 1];
        attributes.st_ctime_sec = fields[Stat.CHANGED];
        attributes.st_ctime_nsec = fields[Stat.CHANGED + 1];
        int born = fields[Stat.HAS_BIRTH_TIME] != 0 ? Stat.BORN : Stat.MODIFIED;
        attributes.st_birthtime_sec = fields[born];
        attributes.st_birthtime_nsec = fields[born + 1];
        if (Host.release() > 21) {
            attributes.birthtime_available = true;
        }
        return stat.result;
    }

    /** The times count units of which {@code perSecond} make a second. */
    public static void setTimes(int directory, byte[] path, long accessed, long modified, long perSecond, int flags)
            throws UnixException_ {
        long nanos = 1_000_000_000 / perSecond;
        long[] times = {
            accessed / perSecond, accessed % perSecond * nanos, modified / perSecond, modified % perSecond * nanos
        };
        Errno.checkUnix(Fs.setTimes(directory, path, times, flags));
    }

    /** The name that a primitive put in {@code buffer}. */
    public static byte[] name(byte[] buffer, int result) throws UnixException_ {
        return Arrays.copyOf(buffer, Errno.checkUnix(result));
    }

    public static byte[] found(byte[] name) throws UnixException_ {
        if (name == null) {
            throw new UnixException_(Errno.ENOENT);
        }
        return name;
    }

    /** Copies the rest of a file. Another thread cancels by setting the int at {@code cancel}, unless that is 0. */
    public static void copy(int target, int source, long cancel) throws UnixException_ {
        byte[] buffer = null;
        while (true) {
            int count = buffer == null
                    ? (int) Io.sendFile(target, source, Io.CURRENT, COPY_STEP)
                    : copyThrough(buffer, target, source);
            if (count == -Errno.EINVAL && buffer == null) {
                buffer = new byte[COPY_STEP / 16];
            } else if (Errno.checkUnix(count) == 0) {
                return;
            }
            if (cancel != 0 && Memory.getInt(cancel) != 0) {
                throw new UnixException_(Errno.ECANCELED);
            }
        }
    }

    private static int copyThrough(byte[] buffer, int target, int source) throws UnixException_ {
        int count = Io.read(source, buffer, 0, buffer.length);
        for (int done = 0; done < count; ) {
            done += Errno.checkUnix(Io.write(target, buffer, done, count - done));
        }
        return count;
    }

    /** Reads a table in the format of fstab(5). */
    public static List<UnixMountEntry_> mounts(String table) {
        List<UnixMountEntry_> mounts = new ArrayList<>();
        byte[] bytes = Io.readFile(table);
        String text = bytes == null ? "" : new String(bytes, StandardCharsets.ISO_8859_1);
        for (String line : text.split("\n")) {
            String[] fields = line.split(" ");
            if (fields.length >= 4 && !line.startsWith("#")) {
                UnixMountEntry_ mount = new UnixMountEntry_();
                mount.name = unescape(fields[0]);
                mount.dir = unescape(fields[1]);
                mount.fstype = unescape(fields[2]);
                mount.opts = unescape(fields[3]);
                mounts.add(mount);
            }
        }
        return mounts;
    }

    private static byte[] unescape(String field) {
        String text = field.replace("\\040", " ").replace("\\011", "\t").replace("\\012", "\n").replace("\\134", "\\");
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }
}
