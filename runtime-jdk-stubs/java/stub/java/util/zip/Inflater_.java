package stub.java.util.zip;

import demitasse.Body;
import demitasse.os.Zlib;
import java.util.zip.DataFormatException;

public final class Inflater_ {
    public int inputConsumed, outputConsumed;

    @Body
    static long init(boolean raw) {
        return Zlib.newInflater(raw);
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
    long inflateBytesBytes(long stream, byte[] in, int inOffset, int inLength, byte[] out, int outOffset, int outLength)
            throws DataFormatException {
        return Zlib.inflate(this, stream, in, inOffset, inLength, out, outOffset, outLength);
    }

    @Body
    long inflateBytesBuffer(long stream, byte[] in, int inOffset, int inLength, long out, int outLength)
            throws DataFormatException {
        return Zlib.inflate(this, stream, in, inOffset, inLength, null, out, outLength);
    }

    @Body
    long inflateBufferBytes(long stream, long in, int inLength, byte[] out, int outOffset, int outLength)
            throws DataFormatException {
        return Zlib.inflate(this, stream, null, in, inLength, out, outOffset, outLength);
    }

    @Body
    long inflateBufferBuffer(long stream, long in, int inLength, long out, int outLength) throws DataFormatException {
        return Zlib.inflate(this, stream, null, in, inLength, null, out, outLength);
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
