package stub.java.nio;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Memory;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

final class MappedMemoryUtils_ {
    @Body
    static boolean isLoaded0(long address, long length, long pages) throws IOException {
        return Errno.check(Memory.isResident(address, length)) != 0;
    }

    @Body
    static void load0(long address, long length) throws IOException {
        Errno.check(Memory.advise(address, length, true));
    }

    @Body
    static void unload0(long address, long length) throws IOException {
        Errno.check(Memory.advise(address, length, false));
    }

    @Body
    static void force0(FileDescriptor_ file, long address, long length) throws IOException {
        Errno.check(Memory.sync(address, length));
    }
}
