package demitasse.os;

import java.util.zip.DataFormatException;
import stub.java.util.zip.Inflater_;

/** Primitives on zlib streams. A buffer is an array and an offset, or null and an address. */
public final class Zlib {
    private static final int Z_STREAM_ERROR = -2, Z_DATA_ERROR = -3;

    private Zlib() {}

    public static native long newInflater(boolean raw);

    public static native long newDeflater(int level, int strategy, boolean raw);

    /**
     * Packs its result as the JDK does: 31 bits each for the bytes read and written, a bit for the end of the stream,
     * and a bit for a missing dictionary or for parameters that are still pending. Both bits together mean bad data.
     */
    public static native long step(
            long stream, byte[] input, long inputStart, int inputLength,
            byte[] output, long outputStart, int outputLength, int flush, int parameters);

    private static native int useDictionary(long stream, byte[] bytes, long start, int length);

    private static native String message(long stream);

    public static native int adler(long stream);

    public static native void reset(long stream);

    public static native void end(long stream);

    public static native int crc32(int crc, byte[] bytes, long start, int length);

    public static native int crc32c(int crc, byte[] bytes, long start, int length);

    public static native int adler32(int adler, byte[] bytes, long start, int length);

    public static void setDictionary(long stream, byte[] bytes, long start, int length) {
        int result = useDictionary(stream, bytes, start, length);
        if (result == Z_STREAM_ERROR || result == Z_DATA_ERROR) {
            throw new IllegalArgumentException(message(stream));
        }
    }

    public static long inflate(
            Inflater_ inflater, long stream, byte[] input, long inputStart, int inputLength,
            byte[] output, long outputStart, int outputLength) throws DataFormatException {
        long result = step(stream, input, inputStart, inputLength, output, outputStart, outputLength, 0, 0);
        if (result >> 62 == -1) {
            inflater.inputConsumed = (int) result & Integer.MAX_VALUE;
            inflater.outputConsumed = (int) (result >> 31) & Integer.MAX_VALUE;
            throw new DataFormatException(message(stream));
        }
        return result;
    }
}
