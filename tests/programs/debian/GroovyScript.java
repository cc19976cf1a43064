// Groovy compiles and runs a script with closures, metaprogramming, AST transforms and builders.
// classpath: groovy-all.jar
// apt: groovy
import groovy.lang.GroovyShell;

public class GroovyScript {
    public static void main(String[] args) {
        new GroovyShell().evaluate("""
            import groovy.json.*
            @groovy.transform.Canonical class Drink { String name; BigDecimal price }
            trait Loud { String shout(String s) { s.toUpperCase() + '!' } }
            class Barista implements Loud { def methodMissing(String name, args) { "no $name for ${args[0]}" } }
            Integer.metaClass.getShots = { -> 'I' * delegate }
            def menu = [new Drink('mocha', 3.5), new Drink('latte', 3.25), new Drink('lungo', 2)]
            println menu.groupBy { it.name[0] }.collectEntries { k, v -> [k, v*.price.sum()] }
            println([new Barista().shout('next'), new Barista().tea('you'), 3.shots])
            def fib; fib = { n -> n < 2 ? n as BigInteger : fib(n - 1) + fib(n - 2) }.memoize()
            println fib(60)
            println new JsonSlurper().parseText(JsonOutput.toJson(menu)).name
            def xml = new StringWriter()
            new groovy.xml.MarkupBuilder(xml).menu { menu.each { drink(price: it.price, it.name) } }
            println xml
            """);
    }
}
