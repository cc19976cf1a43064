package stub.jdk.internal.loader;

import demitasse.Body;
import demitasse.os.Libraries;

final class BootLoader_ {
    /** Spares the common case a search of the library path. */
    @Body
    static void loadLibrary(String name) {
        if (!Libraries.isBuiltIn(name)) {
            throw Libraries.unsupported("lib" + name + ".so");
        }
    }
}
