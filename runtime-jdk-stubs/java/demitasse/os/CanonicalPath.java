package demitasse.os;

import java.io.IOException;

/** The canonical form of a path whose last names need not exist. */
public final class CanonicalPath {
    private CanonicalPath() {}

    public static String of(String path) throws IOException {
        byte[] buffer = new byte[Fs.PATH_MAX];
        for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
            int length = Fs.realPath(Names.encode(path.substring(0, end)), buffer);
            if (length != -Errno.ENOENT && length != -Errno.ENOTDIR && length != -Errno.EACCES) {
                String real = Names.decode(buffer, Errno.check(length));
                return end == path.length() ? real : collapse(real + path.substring(end));
            }
        }
        return collapse(path);
    }

    /** Removes "." and ".." from an absolute path without asking the file system. */
    private static String collapse(String path) {
        StringBuilder result = new StringBuilder();
        for (String name : path.split("/")) {
            if (name.equals("..")) {
                result.setLength(Math.max(result.lastIndexOf("/"), 0));
            } else if (!name.isEmpty() && !name.equals(".")) {
                result.append('/').append(name);
            }
        }
        return result.isEmpty() ? "/" : result.toString();
    }
}
