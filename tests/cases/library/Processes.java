import java.io.*;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

/** Child processes, their streams and their handles. */
public class Processes {
    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception | LinkageError e) {
            System.out.println(label + ": " + e);
        }
    }

    static ProcessBuilder shell(String script) {
        return new ProcessBuilder("sh", "-c", script);
    }

    static String output(ProcessBuilder builder) throws Exception {
        Process process = builder.start();
        return new String(process.getInputStream().readAllBytes()).trim() + " [" + process.waitFor() + "]";
    }

    public static void main(String[] args) throws Exception {
        show("arguments", () -> output(new ProcessBuilder("printf", "<%s>", "a b", "", "caf\u00e9")));
        show("exit", () -> output(shell("echo $0; exit 3")));
        show("signal", () -> output(shell("kill -9 $$")));
        show("merged", () -> output(shell("echo out; echo err >&2").redirectErrorStream(true)));
        ProcessBuilder bare = new ProcessBuilder("env");
        bare.environment().clear();
        bare.environment().put("PATH", "/nowhere=\u00e9");
        show("environment", () -> output(bare));
        Files.createDirectory(Path.of("s p"));
        show("directory", () -> output(shell("basename \"$PWD\"").directory(new File("s p"))));
        show("no directory", () -> output(shell("true").directory(new File("none"))));
        show("no program", () -> output(new ProcessBuilder("no-such-program")));
        File script = Files.writeString(Path.of("script"), "echo plain $1").toFile();
        show("not executable", () -> output(new ProcessBuilder("./script")));
        script.setExecutable(true);
        show("no interpreter line", () -> output(new ProcessBuilder("./script", "x")));
        show("files", () -> output(new ProcessBuilder("cat").redirectInput(script).redirectOutput(Redirect.appendTo(new File("log")))));
        show("log", () -> Files.readString(Path.of("log")));
        show("inherited", () -> shell("echo from the child").inheritIO().start().waitFor());
        try (var open = new FileInputStream(script)) {
            show("leaked", () -> open.getFD().valid() + " " + output(shell("ls -l /proc/$$/fd")).contains("/script"));
        }
        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(shell("echo b; echo a"), new ProcessBuilder("sort")));
        show("pipeline", () -> pipeline.get(1).inputReader().lines().toList());
        exchange();
        handles();
        fifo();
    }

    /** More than a pipe holds, so writer and reader must take turns. */
    static void exchange() throws Exception {
        Process cat = new ProcessBuilder("cat").start();
        new Thread(new FutureTask<>(() -> {
            try (var input = cat.getOutputStream()) {
                input.write(new byte[1 << 20]);
            }
            return null;
        })).start();
        show("exchange", () -> cat.getInputStream().readAllBytes().length);
    }

    static void handles() throws Exception {
        Process sleeper = new ProcessBuilder("sleep", "60").start();
        ProcessHandle self = ProcessHandle.current();
        show("running", () -> sleeper.isAlive() + " " + sleeper.waitFor(10, TimeUnit.MILLISECONDS));
        show("family", () -> sleeper.toHandle().parent().get().equals(self) + " " + self.children().anyMatch(sleeper.toHandle()::equals));
        ProcessHandle.Info info = sleeper.info();
        show("info", () -> List.of(info.command().get().endsWith("/sleep"), List.of(info.arguments().get()),
                info.user().get().equals(System.getProperty("user.name")), info.startInstant().isPresent()));
        sleeper.destroy();
        show("destroyed", () -> sleeper.onExit().get().exitValue() + " " + ProcessHandle.of(sleeper.pid()));
    }

    /** Each end waits in its open for the other. */
    static void fifo() throws Exception {
        output(new ProcessBuilder("mkfifo", "fifo"));
        var reader = new FutureTask<Object>(() -> new BufferedReader(new FileReader("fifo")).lines().count());
        new Thread(reader).start();
        Files.writeString(Path.of("fifo"), "line\n".repeat(50_000));
        show("fifo", reader::get);
    }
}
