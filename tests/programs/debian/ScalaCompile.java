// The Scala compiler compiles a program, which then runs in a loader of its own.
// classpath: scala-compiler.jar scala-library.jar scala-reflect.jar
// apt: scala
import java.net.*;
import java.nio.file.*;

public class ScalaCompile {
    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("Calc.scala"), """
            sealed trait Expr
            case class Num(n: BigInt) extends Expr
            case class Op(f: (BigInt, BigInt) => BigInt, l: Expr, r: Expr) extends Expr
            object Calc {
              implicit def lift(n: Int): Expr = Num(n)
              def eval(e: Expr): BigInt = e match { case Num(n) => n; case Op(f, l, r) => f(eval(l), eval(r)) }
              def run() = (for (n <- 1 to 30 if n % 10 == 0) yield eval((1 to n).foldLeft[Expr](1)(Op(_ * _, _, _)))).toList
            }""");
        String library = "/usr/share/java/scala-library.jar";
        scala.tools.nsc.Main.process(new String[] {"-nowarn", "-classpath", library, "Calc.scala"});
        try (var loader = new URLClassLoader(new URL[] {Path.of("").toUri().toURL()})) {
            System.out.println(loader.loadClass("Calc").getMethod("run").invoke(null));
        }
    }
}
