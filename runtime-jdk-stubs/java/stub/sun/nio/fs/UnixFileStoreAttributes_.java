package stub.sun.nio.fs;

final class UnixFileStoreAttributes_ {
    long f_frsize, f_blocks, f_bfree, f_bavail;
}
