import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/**
 * Runs javac once for each folder named on the command line, in one warm process. A folder holds the file
 * {@code arguments}, one to a line, and gains the file {@code errors} if javac fails.
 */
class CompileJobs {
    public static void main(String[] folders) throws IOException {
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        for (String folder : folders) {
            StringWriter messages = new StringWriter();
            PrintWriter log = new PrintWriter(messages);
            String[] arguments = Files.readAllLines(Path.of(folder, "arguments")).toArray(String[]::new);
            if (javac.run(log, log, arguments) != 0) Files.writeString(Path.of(folder, "errors"), messages.toString());
        }
    }
}
