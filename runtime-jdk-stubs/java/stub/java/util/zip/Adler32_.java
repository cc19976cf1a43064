package stub.java.util.zip;

import demitasse.Body;
import demitasse.os.Zlib;

final class Adler32_ {
    @Body
    static int update(int adler, int value) {
        return Zlib.adler32(adler, new byte[] {(byte) value}, 0, 1);
    }

    @Body
    static int updateBytes(int adler, byte[] bytes, int offset, int length) {
        return Zlib.adler32(adler, bytes, offset, length);
    }

    @Body
    static int updateByteBuffer(int adler, long address, int offset, int length) {
        return Zlib.adler32(adler, null, address + offset, length);
    }
}
