package stub.sun.nio.fs;

public final class UnixMountEntry_ {
    public byte[] name, dir, fstype, opts;
}
