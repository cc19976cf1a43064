package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.Io;
import demitasse.os.Memory;
import demitasse.os.Stat;
import demitasse.os.Streams;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

/** After JDK 17 most of these natives moved to the superclasses. */
class FileDispatcherImpl_ {
    @Body
    static void init() {}

    @Body
    static void init0() {}

    @Body
    static int read0(FileDescriptor_ file, long address, int length) throws IOException {
        return pread0(file, address, length, Io.CURRENT);
    }

    @Body
    static int pread0(FileDescriptor_ file, long address, int length, long position) throws IOException {
        return (int) Channels.readStatus(Io.readAt(file.fd, address, length, position));
    }

    @Body
    static long readv0(FileDescriptor_ file, long vector, int count) throws IOException {
        return Channels.readStatus(Io.readVector(file.fd, vector, count));
    }

    @Body
    static int write0(FileDescriptor_ file, long address, int length) throws IOException {
        return pwrite0(file, address, length, Io.CURRENT);
    }

    @Body
    static int pwrite0(FileDescriptor_ file, long address, int length, long position) throws IOException {
        return (int) Channels.status(Io.writeAt(file.fd, address, length, position));
    }

    @Body
    static long writev0(FileDescriptor_ file, long vector, int count) throws IOException {
        return Channels.status(Io.writeVector(file.fd, vector, count));
    }

    @Body
    static int force0(FileDescriptor_ file, boolean metadata) throws IOException {
        return (int) Channels.status(Io.sync(file.fd, metadata));
    }

    @Body
    static long seek0(FileDescriptor_ file, long position) throws IOException {
        return Channels.seek(file.fd, position);
    }

    @Body
    static int truncate0(FileDescriptor_ file, long size) throws IOException {
        return (int) Channels.status(Io.truncate(file.fd, size));
    }

    @Body
    static long size0(FileDescriptor_ file) throws IOException {
        return Streams.size(file.fd);
    }

    @Body
    static int lock0(FileDescriptor_ file, boolean wait, long position, long size, boolean shared) throws IOException {
        return Channels.lock(file.fd, wait, position, size, shared);
    }

    @Body
    static void release0(FileDescriptor_ file, long position, long size) throws IOException {
        Channels.unlock(file.fd, position, size);
    }

    @Body
    static int setDirect0(FileDescriptor_ file) throws IOException {
        return Channels.bypassCache(file.fd);
    }

    @Body
    static void closeIntFD(int fd) throws IOException {
        Channels.close(fd);
    }

    @Body
    static void close0(FileDescriptor_ file) throws IOException {
        Channels.close(file.fd);
    }

    @Body
    static void preClose0(FileDescriptor_ file) throws IOException {
        Errno.check(Io.preClose(file.fd));
    }

    @Body
    static void dup0(FileDescriptor_ file, FileDescriptor_ target) throws IOException {
        Errno.check(Io.duplicateTo(file.fd, target.fd));
    }

    @Body
    static boolean canTransferToFromOverlappedMap0() {
        return true;
    }

    @Body
    static long transferTo0(FileDescriptor_ source, long position, long count, FileDescriptor_ target, boolean append)
            throws IOException {
        return Channels.transfer(source.fd, position, count, target.fd);
    }

    /** The JDK then copies through a mapping. */
    @Body
    static long transferFrom0(
            FileDescriptor_ source, FileDescriptor_ target, long position, long count, boolean append) {
        return Channels.UNSUPPORTED;
    }

    @Body
    static long allocationGranularity0() {
        return Memory.pageSize();
    }

    @Body
    static long map0(FileDescriptor_ file, int mode, long position, long length, boolean synchronous)
            throws IOException {
        return Channels.map(file.fd, mode, position, length, synchronous);
    }

    @Body
    static int unmap0(long address, long length) throws IOException {
        return Errno.check(Memory.unmap(address, length));
    }

    @Body
    static int available0(FileDescriptor_ file) throws IOException {
        return Streams.available(file.fd);
    }

    @Body
    static boolean isOther0(FileDescriptor_ file) throws IOException {
        int type = Stat.of(file.fd).type();
        return type != Stat.REGULAR && type != Stat.DIRECTORY && type != Stat.LINK;
    }
}
