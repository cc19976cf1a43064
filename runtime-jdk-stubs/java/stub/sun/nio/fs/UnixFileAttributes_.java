package stub.sun.nio.fs;

public final class UnixFileAttributes_ {
    public int st_mode, st_nlink, st_uid, st_gid;
    public long st_ino, st_dev, st_rdev, st_size;
    public long st_atime_sec, st_atime_nsec, st_mtime_sec, st_mtime_nsec, st_ctime_sec, st_ctime_nsec;
    public long st_birthtime_sec, st_birthtime_nsec;

    /** Only in JDK 25. */
    public boolean birthtime_available;
}
