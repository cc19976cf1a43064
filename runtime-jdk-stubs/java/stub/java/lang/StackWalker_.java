package stub.java.lang;

import demitasse.Body;
import demitasse.StackWalk;
import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

public final class StackWalker_ {
    private Set<Option> options;
    private boolean retainClassRef;

    @Body
    <T> T walk(Function<? super Stream<StackFrame>, ? extends T> function) {
        return new StackWalk(this, options).apply(Objects.requireNonNull(function));
    }

    @Body
    void forEach(Consumer<? super StackFrame> action) {
        new StackWalk(this, options).forEachRemaining(Objects.requireNonNull(action));
    }

    @Body
    Class<?> getCallerClass() {
        if (!retainClassRef) {
            throw new UnsupportedOperationException("This stack walker does not have RETAIN_CLASS_REFERENCE access");
        }
        return StackWalk.callerClass();
    }
}
