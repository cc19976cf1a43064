// Log4j 2 finds its plugins, logs asynchronously with caller locations, and rolls and compresses files.
// classpath: log4j-api.jar log4j-core.jar
// apt: liblog4j2-java
import java.nio.file.*;
import org.apache.logging.log4j.*;

public class Log4jRolling {
    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("log4j2.xml"), """
            <Configuration>
              <Appenders>
                <Console name="console"><PatternLayout pattern="%-5p %C.%M:%L %X %m%ex{1}%n"/></Console>
                <RollingFile name="file" fileName="logs/now.log" filePattern="logs/%i.log.gz">
                  <PatternLayout pattern="%m%n"/><SizeBasedTriggeringPolicy size="4 KB"/>
                </RollingFile>
                <Async name="later" includeLocation="true"><AppenderRef ref="file"/></Async>
              </Appenders>
              <Loggers><Root level="debug"><AppenderRef ref="console" level="warn"/><AppenderRef ref="later"/></Root></Loggers>
            </Configuration>""");
        System.setProperty("log4j.configurationFile", "log4j2.xml");
        Logger log = LogManager.getLogger();
        ThreadContext.put("table", "7");
        for (int i = 0; i < 1000; i++) {
            log.debug("order number {}", i);
        }
        log.error("spilt {}", "milk", new IllegalStateException("no cloth"));
        LogManager.shutdown();
        try (var files = Files.list(Path.of("logs"))) {
            System.out.println(files.sorted().toList());
        }
    }
}
