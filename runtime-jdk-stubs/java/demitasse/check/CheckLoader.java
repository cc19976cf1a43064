package demitasse.check;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/**
 * Defines the classes of one input to {@code --check}, and whatever they need from other inputs and the class path.
 * It defines them all itself, because a package may be spread over several of those.
 */
final class CheckLoader extends ClassLoader {
    private final Map<String, byte[]> own;
    private final Map<String, byte[]> all;
    private final boolean ownBeforeJdk;

    CheckLoader(Map<String, byte[]> own, Map<String, byte[]> all, boolean ownBeforeJdk) {
        super("check", getPlatformClassLoader());
        this.own = own;
        this.all = all;
        this.ownBeforeJdk = ownBeforeJdk;
    }

    /** Defines a class, unless an earlier one has needed it. The name is null if the file gives none. */
    Class<?> take(String name, byte[] bytes) {
        Class<?> loaded = name == null ? null : findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = ownBeforeJdk && !name.startsWith("java.") ? own.get(name) : null;
        return bytes != null ? take(name, bytes) : super.loadClass(name, resolve);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] bytes = own.getOrDefault(name, all.get(name));
        if (bytes != null) {
            return take(name, bytes);
        }
        try (InputStream in = getSystemResourceAsStream(name.replace('.', '/').concat(".class"))) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            return take(name, in.readAllBytes());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
