package stub.java.util.prefs;

import demitasse.Body;
import demitasse.os.Fs;
import demitasse.os.Io;
import demitasse.os.Names;

final class FileSystemPreferences_ {
    /** Returns the descriptor that holds the lock, or 0, and an error number. */
    @Body
    static int[] lockFile0(String path, int mode, boolean shared) {
        int fd = Io.open(Fs.AT_FDCWD, Names.encode(path), shared ? Io.O_RDONLY : Io.O_WRONLY | Io.O_CREAT, mode, false);
        int result = fd < 0 ? fd : Io.lock(fd, shared ? Io.F_RDLCK : Io.F_WRLCK, 0, 0, false);
        if (result < 0 && fd >= 0) {
            Io.close(fd);
        }
        return result < 0 ? new int[] {0, -result} : new int[] {fd, 0};
    }

    /** Closing releases the lock. */
    @Body
    static int unlockFile0(int fd) {
        return -Io.close(fd);
    }

    @Body
    static int chmod(String path, int mode) {
        return -Fs.setMode(Fs.AT_FDCWD, Names.encode(path), mode, 0);
    }
}
