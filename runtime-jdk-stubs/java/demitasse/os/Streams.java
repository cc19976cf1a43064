package demitasse.os;

import java.io.FileNotFoundException;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

/** What the file streams of {@code java.io} have in common. */
public final class Streams {
    private Streams() {}

    public static void open(FileDescriptor_ descriptor, String path, int flags) throws FileNotFoundException {
        int fd = Io.open(Fs.AT_FDCWD, Names.encode(path), flags, 0666, true);
        if (fd < 0) {
            throw new FileNotFoundException(path + " (" + Errno.text(-fd) + ")");
        }
        descriptor.fd = fd;
        descriptor.append = (flags & Io.O_APPEND) != 0;
    }

    public static int fd(FileDescriptor_ descriptor) throws IOException {
        int fd = descriptor.fd;
        if (fd == -1) {
            throw new IOException("Stream Closed");
        }
        return fd;
    }

    public static int read(FileDescriptor_ descriptor) throws IOException {
        byte[] one = new byte[1];
        return read(descriptor, one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    public static int read(FileDescriptor_ descriptor, byte[] bytes, int offset, int length) throws IOException {
        checkRange(bytes, offset, length);
        if (length == 0) {
            return 0;
        }
        int count;
        do {
            count = Io.read(fd(descriptor), bytes, offset, length);
        } while (count == -Errno.EINTR);
        if (count > 0) {
            return count;
        }
        // Destroying a process closes its streams: whoever reads them should see an end, not an error.
        return count == 0 || count == -Errno.ECANCELED ? -1 : Errno.check(count);
    }

    public static void write(FileDescriptor_ descriptor, int value) throws IOException {
        write(descriptor, new byte[] {(byte) value}, 0, 1);
    }

    public static void write(FileDescriptor_ descriptor, byte[] bytes, int offset, int length) throws IOException {
        checkRange(bytes, offset, length);
        while (length > 0) {
            int count = Io.write(fd(descriptor), bytes, offset, length);
            if (count >= 0) {
                offset += count;
                length -= count;
            } else if (count != -Errno.EINTR && count != -Errno.ECANCELED) {
                Errno.check(count);
            }
        }
    }

    private static void checkRange(byte[] bytes, int offset, int length) {
        if (bytes == null) {
            throw new NullPointerException(null);
        }
        if ((offset | length) < 0 || length > bytes.length - offset) {
            throw new IndexOutOfBoundsException();
        }
    }

    public static long position(int fd) throws IOException {
        return Errno.check(Io.seek(fd, 0, Io.SEEK_CUR));
    }

    public static long size(int fd) throws IOException {
        Stat stat = Stat.of(fd);
        return stat.type() == Stat.BLOCK_DEVICE ? end(fd) : stat.fields[Stat.SIZE];
    }

    private static long end(int fd) throws IOException {
        long position = position(fd);
        long end = Errno.check(Io.seek(fd, 0, Io.SEEK_END));
        Errno.check(Io.seek(fd, position, Io.SEEK_SET));
        return end;
    }

    public static int available(int fd) throws IOException {
        Stat stat = Stat.of(fd);
        int pending = stat.isStream() ? Io.pending(fd) : -1;
        if (pending >= 0) {
            return pending;
        }
        long position = position(fd);
        long size = stat.fields[Stat.SIZE];
        long end = stat.type() == Stat.REGULAR && size >= position ? size : end(fd);
        return (int) Math.max(0, Math.min(end - position, Integer.MAX_VALUE));
    }
}
