package stub.java.util.zip;

import demitasse.Body;
import demitasse.os.Zlib;

final class Deflater_ {
    @Body
    static long init(int level, int strategy, boolean raw) {
        return Zlib.newDeflater(level, strategy, raw);
    }

    @Body
    static void setDictionary(long stream, byte[] bytes, int offset, int length) {
        Zlib.setDictionary(stream, bytes, offset, length);
    }

    @Body
    static void setDictionaryBuffer(long stream, long address, int length) {
        Zlib.setDictionary(stream, null, address, length);
    }

    @Body
    long deflateBytesBytes(
            long stream, byte[] in, int inOffset, int inLength, byte[] out, int outOffset,
            int outLength, int flush, int parameters) {
        return Zlib.step(stream, in, inOffset, inLength, out, outOffset, outLength, flush, parameters);
    }

    @Body
    long deflateBytesBuffer(
            long stream, byte[] in, int inOffset, int inLength, long out, int outLength, int flush, int parameters) {
        return Zlib.step(stream, in, inOffset, inLength, null, out, outLength, flush, parameters);
    }

    @Body
    long deflateBufferBytes(
            long stream, long in, int inLength, byte[] out, int outOffset, int outLength, int flush, int parameters) {
        return Zlib.step(stream, null, in, inLength, out, outOffset, outLength, flush, parameters);
    }

    @Body
    long deflateBufferBuffer(long stream, long in, int inLength, long out, int outLength, int flush, int parameters) {
        return Zlib.step(stream, null, in, inLength, null, out, outLength, flush, parameters);
    }

    @Body
    static int getAdler(long stream) {
        return Zlib.adler(stream);
    }

    @Body
    static void reset(long stream) {
        Zlib.reset(stream);
    }

    @Body
    static void end(long stream) {
        Zlib.end(stream);
    }
}
