package demitasse.os;

import java.io.IOException;
import stub.sun.nio.fs.UnixException_;

/**
 * Linux's error numbers. A primitive of this package reports failure by returning one, negated.
 *
 * <p>These, and the other constants in this package, are the same on x86-64 and AArch64. What differs stays in Rust.
 */
public final class Errno {
    public static final int ENOENT = 2;
    public static final int EINTR = 4;
    public static final int ENOEXEC = 8;
    public static final int EBADF = 9;
    public static final int ECHILD = 10;
    public static final int EAGAIN = 11;
    public static final int ENOMEM = 12;
    public static final int EACCES = 13;
    public static final int EEXIST = 17;
    public static final int ENOTDIR = 20;
    public static final int EISDIR = 21;
    public static final int EINVAL = 22;
    public static final int EPROTO = 71;
    public static final int ENOPROTOOPT = 92;
    public static final int EOPNOTSUPP = 95;
    public static final int EADDRINUSE = 98;
    public static final int EADDRNOTAVAIL = 99;
    public static final int ENETUNREACH = 101;
    public static final int ECONNABORTED = 103;
    public static final int ECONNRESET = 104;
    public static final int ENOTCONN = 107;
    public static final int ETIMEDOUT = 110;
    public static final int ECONNREFUSED = 111;
    public static final int EHOSTUNREACH = 113;
    public static final int EINPROGRESS = 115;

    /** Another thread closed the descriptor while this one waited for it. */
    public static final int ECANCELED = 125;

    private Errno() {}

    public static native String text(int errno);

    public static int check(int result) throws IOException {
        return (int) check((long) result);
    }

    public static long check(long result) throws IOException {
        if (result < 0) {
            throw new IOException(text((int) -result));
        }
        return result;
    }

    /** Reports failure as {@code sun.nio.fs} does. */
    public static int checkUnix(int result) throws UnixException_ {
        if (result < 0) {
            throw new UnixException_(-result);
        }
        return result;
    }
}
