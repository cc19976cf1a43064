package stub.jdk.internal.loader;

import demitasse.Body;
import demitasse.os.Libraries;

public final class NativeLibraries_ {
    public static final class NativeLibraryImpl_ {
        public long handle;
    }

    @Body
    static String findBuiltinLib(String file) {
        String name = file.startsWith("lib") && file.endsWith(".so") ? file.substring(3, file.length() - 3) : "";
        return Libraries.isBuiltIn(name) ? name : null;
    }

    @Body
    static boolean load(NativeLibraryImpl_ library, String name, boolean builtIn, boolean jni, boolean mustLoad) {
        return Libraries.load(library, name, builtIn);
    }

    @Body
    static boolean load(NativeLibraryImpl_ library, String name, boolean builtIn, boolean mustLoad) {
        return Libraries.load(library, name, builtIn);
    }

    @Body
    static void unload(String name, boolean builtIn, boolean jni, long handle) {}

    @Body
    static void unload(String name, boolean builtIn, long handle) {}

    /** A built-in library exports no symbols. */
    @Body
    static long findEntry0(NativeLibraryImpl_ library, String symbol) {
        return 0;
    }
}
