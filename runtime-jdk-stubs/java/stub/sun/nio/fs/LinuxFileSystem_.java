package stub.sun.nio.fs;

import demitasse.Body;
import demitasse.os.Nio;
import java.util.List;

final class LinuxFileSystem_ {
    /** Replaced whole, which spares five natives over C's {@code FILE}. */
    @Body
    List<UnixMountEntry_> getMountEntries(String table) {
        return Nio.mounts(table);
    }
}
