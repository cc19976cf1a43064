// JUnit 5 runs nested and parameterized tests, with mocks that Mockito generates through Byte Buddy.
// classpath: junit-jupiter-api.jar junit-jupiter-engine.jar junit-jupiter-params.jar junit-platform-commons.jar junit-platform-engine.jar junit-platform-launcher.jar opentest4j.jar apiguardian-api.jar univocity-parsers.jar mockito-core.jar byte-buddy.jar objenesis.jar
// apt: junit5 libmockito-java
// java: -Dnet.bytebuddy.experimental=true
import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.*;
import org.junit.platform.launcher.core.*;

public class JupiterMockito {
    public static class Grinder {
        public int grind(String beans) {
            throw new UnsupportedOperationException();
        }
    }

    @ParameterizedTest
    @CsvSource({"arabica, 18", "robusta, 0"})
    void grinds(String beans, int grams) {
        Grinder grinder = mock(Grinder.class);
        when(grinder.grind(startsWith("a"))).thenReturn(18);
        assertEquals(grams, grinder.grind(beans));
        verify(grinder).grind(beans);
    }

    @Nested
    class Failing {
        @Test
        void compares() {
            assertArrayEquals(new int[] {1, 2}, new int[] {1, 3});
        }
    }

    public static void main(String[] args) {
        var request = LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClass(JupiterMockito.class));
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                System.out.println(test.getDisplayName() + " " + result.getStatus() + " " + result.getThrowable());
            }
        });
    }
}
