package stub.java.io;

public final class File_ {
    /** A subclass may override {@code getPath}; the file system goes by this. */
    public String path;
}
