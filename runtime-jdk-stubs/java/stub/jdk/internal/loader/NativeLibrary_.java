package stub.jdk.internal.loader;

import demitasse.Body;

final class NativeLibrary_ {
    /** A built-in library exports no symbols. */
    @Body
    static long findEntry0(long handle, String symbol) {
        return 0;
    }
}
