// StackWalker, stack trace elements and caller checks, through reflection, lambdas and method handles.
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

public class StackWalking {
    static final StackWalker RETAINING = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static class Callee {
        static Class<?> caller() { return RETAINING.getCallerClass(); }

        static List<String> names(StackWalker walker) {
            return walker.walk(frames -> frames.map(StackFrame::getMethodName).toList());
        }
    }

    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception e) {
            System.out.println(label + ": " + e);
        }
    }

    static long depth(int more) { return more == 0 ? RETAINING.walk(Stream::count) : depth(more - 1); }

    static String top(int number, String[] texts) {
        StackFrame frame = RETAINING.walk(Stream::findFirst).orElseThrow();
        return String.join(" ", frame.toString(), frame.getDescriptor(), frame.getMethodType().toString(), frame.getFileName(),
                frame.getDeclaringClass().toString(), "bci " + frame.getByteCodeIndex(), "native " + frame.isNativeMethod());
    }

    public static void main(String[] args) throws Throwable {
        var names = Callee.class.getDeclaredMethod("names", StackWalker.class);
        show("direct", () -> Callee.names(RETAINING));
        show("reflected", () -> names.invoke(null, RETAINING));
        show("reflection shown", () -> ((List<?>) names.invoke(null, StackWalker.getInstance(Option.SHOW_REFLECT_FRAMES))).contains("invoke"));
        show("hidden shown", () -> Callee.names(StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES)));
        show("frame", () -> top(1, args));
        show("deep", () -> depth(3000));
        show("caller", Callee::caller);
        show("reflected caller", () -> Callee.class.getDeclaredMethod("caller").invoke(null));
        var handle = MethodHandles.lookup().findStatic(Callee.class, "caller", MethodType.methodType(Class.class));
        System.out.println("handle's caller: " + (Class<?>) handle.invokeExact());
        show("reflected lookup", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        show("no class", () -> StackWalker.getInstance().walk(frames -> frames.findFirst().orElseThrow().getDeclaringClass()));
        show("no caller access", () -> StackWalker.getInstance().getCallerClass());
        show("escaped stream", () -> RETAINING.walk(frames -> frames).toList());
        try {
            RETAINING.getCallerClass();
        } catch (IllegalCallerException e) {
            System.out.println("main has no caller");
        }
        RETAINING.forEach(System.out::println);
        try {
            List.of().get(0);
        } catch (IndexOutOfBoundsException e) {
            for (StackTraceElement element : e.getStackTrace()) {
                System.out.println(element.getModuleName() + " " + element.getClassLoaderName() + " " + (element.getModuleVersion() != null));
            }
        }
    }
}
