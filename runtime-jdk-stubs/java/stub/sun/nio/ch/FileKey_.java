package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Stat;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

final class FileKey_ {
    long st_dev, st_ino;

    @Body
    void init(FileDescriptor_ file) throws IOException {
        long[] fields = Stat.of(file.fd).fields;
        st_dev = fields[Stat.DEVICE];
        st_ino = fields[Stat.INODE];
    }

    @Body
    static void init(FileDescriptor_ file, long[] key) throws IOException {
        long[] fields = Stat.of(file.fd).fields;
        key[0] = fields[Stat.DEVICE];
        key[1] = fields[Stat.INODE];
    }
}
