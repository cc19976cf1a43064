package stub.java.util.zip;

import demitasse.Body;
import demitasse.os.Zlib;

/** The class keeps the complement of the sum. */
final class CRC32C_ {
    @Body
    static int updateBytes(int crc, byte[] bytes, int start, int end) {
        return ~Zlib.crc32c(~crc, bytes, start, end - start);
    }

    @Body
    static int updateDirectByteBuffer(int crc, long address, int start, int end) {
        return ~Zlib.crc32c(~crc, null, address + start, end - start);
    }
}
