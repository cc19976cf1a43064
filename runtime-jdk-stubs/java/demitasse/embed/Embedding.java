package demitasse.embed;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;

/** The parts of the embedding API that are shortest in Java. */
final class Embedding {
    private Embedding() {}

    static ClassLoader newLoader(String name, ClassLoader parent, String[] classPath) throws MalformedURLException {
        URL[] urls = new URL[classPath.length];
        for (int i = 0; i < urls.length; i++) {
            urls[i] = new File(classPath[i]).toURI().toURL();
        }
        return new URLClassLoader(name, urls, parent);
    }

    static boolean isExported(Class<?> type) {
        return type.getModule().isExported(type.getPackageName());
    }

    static String message(Throwable throwable) {
        return throwable.getMessage();
    }

    static String stackTrace(Throwable throwable) {
        StringWriter text = new StringWriter();
        throwable.printStackTrace(new PrintWriter(text));
        return text.toString().stripTrailing();
    }
}
