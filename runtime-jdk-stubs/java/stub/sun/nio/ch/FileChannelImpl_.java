package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.Memory;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

/** Only JDK 17 has natives here. */
final class FileChannelImpl_ {
    FileDescriptor_ fd;

    /** Returns the granularity of mappings. */
    @Body
    static long initIDs() {
        return Memory.pageSize();
    }

    /** The most that sendfile(2) moves at once. */
    @Body
    static int maxDirectTransferSize0() {
        return 0x7fff_f000;
    }

    @Body
    long map0(int mode, long position, long length, boolean synchronous) throws IOException {
        return Channels.map(fd.fd, mode, position, length, synchronous);
    }

    @Body
    static int unmap0(long address, long length) throws IOException {
        return Errno.check(Memory.unmap(address, length));
    }

    @Body
    long transferTo0(FileDescriptor_ source, long position, long count, FileDescriptor_ target) throws IOException {
        return Channels.transfer(source.fd, position, count, target.fd);
    }
}
