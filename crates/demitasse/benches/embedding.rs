//! Times the embedding API: `cargo bench -p demitasse --bench embedding`.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use demitasse::{Config, Vm};
use demitasse_tests::{Jdk, Program};

const CALLS: &str = "
public class Calls {
    static native int inRust(int a, int b);
    static int inJava(int a, int b) { return a + b; }
    static String echo(String text) { return text; }
    static int callRust(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) sum = inRust(sum, i);
        return sum;
    }
}";

/// Prints the median over several rounds of the time for one of `count` operations.
fn time(what: &str, count: i32, mut round: impl FnMut(i32) -> Result<()>) -> Result<()> {
    let mut rounds = Vec::new();
    for _ in 0..15 {
        let start = Instant::now();
        round(count)?;
        rounds.push(start.elapsed() / count as u32);
    }
    rounds.sort();
    println!("| {what} | {:.1?} |", rounds[rounds.len() / 2]);
    Ok(())
}

fn repeat<R>(mut operation: impl FnMut(i32) -> Result<R, demitasse::Error>) -> impl FnMut(i32) -> Result<()> {
    move |count| Ok((0..count).try_for_each(|index| operation(index).map(|result| drop(black_box(result))))?)
}

fn main() -> Result<()> {
    let class_file = std::fs::read(Program::new("Calls", CALLS)?.compile(&Jdk::first()?)?.classes.join("Calls.class"))?;
    println!("| operation | time |\n|---|---|");
    time("make and drop a VM, from the boot image", 4, repeat(|_| Vm::new(Config::default())))?;
    time(
        "make and drop a VM, without it",
        1,
        repeat(|_| Vm::new(Config { disable_caches: true, ..Config::default() })),
    )?;

    let vm = Vm::new(Config::default())?;
    let class = vm.new_loader("calls")?.define(&class_file)?;
    class.bind("inRust", i32::wrapping_add)?;
    let (in_java, echo) = (class.method("inJava")?, class.method("echo")?);
    time("Rust to Java: `Method::call` with two ints", 100_000, repeat(|index| in_java.call::<i32>((index, 1))))?;
    time("Rust to Java: `Method::call`, a string each way", 100_000, repeat(|_| echo.call::<String>(("espresso",))))?;
    time("Rust to Java: `Class::call`, by name", 100_000, repeat(|index| class.call::<i32>("inJava", (index, 1))))?;
    time("Java to Rust, with two ints", 100_000, |count| Ok(class.call("callRust", (count,))?))?;
    let plugin = |_| vm.new_loader("plugin")?.define(&class_file)?.call::<i32>("inJava", (1, 2));
    time("make a loader, define a class and call it", 1000, repeat(plugin))
}
