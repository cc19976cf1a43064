package demitasse;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.lang.invoke.MethodType;
import java.util.Set;
import java.util.Spliterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import stub.java.lang.StackTraceElement_;

/** One walk of the current thread's stack, which is captured all at once and described only on demand. */
public final class StackWalk implements Spliterator<StackFrame> {
    private final Thread thread = Thread.currentThread();
    private final boolean retainsClasses;
    private final boolean dropsMethods;
    private final Class<?>[] classes;
    private final int[] places;
    private int next;
    private boolean closed;

    public StackWalk(Object walker, Set<Option> options) {
        retainsClasses = options.contains(Option.RETAIN_CLASS_REFERENCE);
        boolean drops = false;
        for (Option option : options) {
            drops |= option.name().equals("DROP_METHOD_INFO");
        }
        dropsMethods = drops;
        Object[] frames = capture(
                walker, options.contains(Option.SHOW_HIDDEN_FRAMES), options.contains(Option.SHOW_REFLECT_FRAMES));
        classes = (Class<?>[]) frames[0];
        places = (int[]) frames[1];
    }

    public <T> T apply(Function<? super Stream<StackFrame>, ? extends T> function) {
        try {
            return function.apply(StreamSupport.stream(this, false));
        } finally {
            closed = true;
        }
    }

    @Override
    public boolean tryAdvance(Consumer<? super StackFrame> action) {
        if (thread != Thread.currentThread()) {
            throw new IllegalStateException("Invalid thread walking this stack stream: "
                    + Thread.currentThread().getName() + " " + thread.getName());
        }
        if (closed) {
            throw new IllegalStateException("This stack stream is not valid for walking.");
        }
        if (next == places.length) {
            return false;
        }
        action.accept(new Frame(classes[next], places[next++], retainsClasses, dropsMethods));
        return true;
    }

    @Override
    public Spliterator<StackFrame> trySplit() {
        return null;
    }

    @Override
    public long estimateSize() {
        return places.length - next;
    }

    @Override
    public int characteristics() {
        return ORDERED | IMMUTABLE;
    }

    public static native Class<?> callerClass();

    private static native Object[] capture(Object walker, boolean showHidden, boolean showReflection);

    private static native StackTraceElement describe(Class<?> holder, int place);

    private static native String name(Class<?> holder, int place);

    private static native String descriptor(Class<?> holder, int place);

    private static native boolean isNative(Class<?> holder, int place);

    private static final class Frame implements StackFrame {
        private final Class<?> holder;
        private final int place;
        private final boolean retainsClass;
        private final boolean dropsMethod;
        private StackTraceElement element;

        Frame(Class<?> holder, int place, boolean retainsClass, boolean dropsMethod) {
            this.holder = holder;
            this.place = place;
            this.retainsClass = retainsClass;
            this.dropsMethod = dropsMethod;
        }

        private int place() {
            if (dropsMethod) {
                throw new UnsupportedOperationException();
            }
            return place;
        }

        @Override
        public String getClassName() {
            return holder.getName();
        }

        @Override
        public Class<?> getDeclaringClass() {
            if (!retainsClass) {
                throw new UnsupportedOperationException("No access to RETAIN_CLASS_REFERENCE");
            }
            return holder;
        }

        @Override
        public String getMethodName() {
            return name(holder, place());
        }

        @Override
        public String getDescriptor() {
            return descriptor(holder, place());
        }

        @Override
        public MethodType getMethodType() {
            return MethodType.fromMethodDescriptorString(getDescriptor(), getDeclaringClass().getClassLoader());
        }

        @Override
        public int getByteCodeIndex() {
            return isNativeMethod() ? -1 : place & 0xffff;
        }

        @Override
        public String getFileName() {
            return toStackTraceElement().getFileName();
        }

        @Override
        public int getLineNumber() {
            return toStackTraceElement().getLineNumber();
        }

        @Override
        public boolean isNativeMethod() {
            return isNative(holder, place());
        }

        @Override
        public StackTraceElement toStackTraceElement() {
            if (element == null) {
                StackTraceElement described = describe(holder, place());
                ((StackTraceElement_) (Object) described).computeFormat();
                element = described;
            }
            return element;
        }

        @Override
        public String toString() {
            return dropsMethod ? getClassName() + " " : toStackTraceElement().toString();
        }
    }
}
