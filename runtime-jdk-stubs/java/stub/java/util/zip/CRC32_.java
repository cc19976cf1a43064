package stub.java.util.zip;

import demitasse.Body;
import demitasse.os.Zlib;

final class CRC32_ {
    @Body
    static int update(int crc, int value) {
        return Zlib.crc32(crc, new byte[] {(byte) value}, 0, 1);
    }

    @Body
    static int updateBytes0(int crc, byte[] bytes, int offset, int length) {
        return Zlib.crc32(crc, bytes, offset, length);
    }

    @Body
    static int updateByteBuffer0(int crc, long address, int offset, int length) {
        return Zlib.crc32(crc, null, address + offset, length);
    }
}
