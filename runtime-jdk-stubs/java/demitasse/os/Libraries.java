package demitasse.os;

import stub.jdk.internal.loader.NativeLibraries_;

/** The VM loads no shared library. The JDK's own count as built in, as far as the VM has their natives. */
public final class Libraries {
    private Libraries() {}

    public static boolean isBuiltIn(String name) {
        return switch (name) {
            case "java", "net", "nio", "zip", "jimage", "extnet", "prefs", "jaas", "rmi" -> true;
            case "management", "management_ext" -> true;
            default -> false;
        };
    }

    public static boolean load(NativeLibraries_.NativeLibraryImpl_ library, String name, boolean builtIn) {
        if (!builtIn) {
            throw unsupported(name);
        }
        library.handle = -1;
        return true;
    }

    public static UnsatisfiedLinkError unsupported(String path) {
        return new UnsatisfiedLinkError(path + ": Demitasse does not support " + feature(path));
    }

    private static String feature(String path) {
        return switch (path.substring(path.lastIndexOf('/') + 1)) {
            case "libawt.so", "libfontmanager.so", "libjavajpeg.so", "liblcms.so", "libjsound.so" -> "AWT";
            case "libinstrument.so", "libattach.so", "libmanagement_agent.so" -> "agents";
            default -> "JNI libraries";
        };
    }
}
