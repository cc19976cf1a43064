package stub.jdk.internal.loader;

import java.io.IOException;
import java.util.List;

public final class URLClassPath_ {
    public URLClassPath_(String classPath, boolean skipEmptyElements) {}

    public native List<IOException> closeLoaders();
}
