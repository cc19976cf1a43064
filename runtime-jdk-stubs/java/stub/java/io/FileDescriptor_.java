package stub.java.io;

import demitasse.Body;

public final class FileDescriptor_ {
    public int fd;

    @Body
    static void initIDs() {}
}
