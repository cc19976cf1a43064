// The three loaders that every program starts with, and how a request travels between them.
public class BuiltInLoaders {
    static String name(ClassLoader loader) {
        return loader == null ? "bootstrap" : loader.getName();
    }

    public static void main(String[] args) throws Exception {
        ClassLoader app = ClassLoader.getSystemClassLoader();
        System.out.println(name(app) + " -> " + name(app.getParent()) + " -> " + name(app.getParent().getParent()));
        for (String name : new String[] {"java.util.BitSet", "java.sql.Ref", "com.sun.source.tree.Tree"}) {
            System.out.println(name + " is defined by " + name(app.loadClass(name).getClassLoader()));
        }
    }
}
