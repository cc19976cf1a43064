//! The options that configure the VM.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use demitasse::{Assertions, Config, Optimize, Verify};

const MIN_HEAP_BYTES: usize = 2 << 20;
const STACK_BYTES: RangeInclusive<usize> = 64 << 10..=1 << 30;

/// HotSpot's options that tune what this VM does not have, and so change nothing.
const IGNORED: &[&str] = &[
    "-server",
    "-client",
    "-Xint",
    "-Xmixed",
    "-Xcomp",
    "-Xbatch",
    "-Xrs",
    "-Xnoclassgc",
    "-Xcheck:jni",
    "-Xfuture",
    "-Xdebug",
    "-Xdiag",
    "-Xnoagent",
    "-Xshare:auto",
    "-Xshare:on",
];

/// Likewise, by words in the name of a `-XX:` flag.
const IGNORED_FLAG_WORDS: &[&str] = &[
    "GC",
    "G1",
    "Shenandoah",
    "ZGenerational",
    "Tiered",
    "Compil",
    "CodeCache",
    "Inlin",
    "Heap",
    "Metaspace",
    "PermSize",
    "RAM",
    "NewSize",
    "NewRatio",
    "Survivor",
    "Tenuring",
    "TLAB",
    "Compressed",
    "CompactObjectHeaders",
    "LargePage",
    "HugePages",
    "NUMA",
    "PreTouch",
    "StringDedup",
    "BiasedLocking",
    "EscapeAnalysis",
    "OptimizeStringConcat",
    "PerfD",
    "Shared",
    "AOT",
    "Unlock",
    "ContainerSupport",
    "OmitStackTraceInFastThrow",
    "Error",
    "MaxJavaStackTraceDepth",
    "StringTable",
    "Safepoint",
    "ServerClassMachine",
    "ThreadPriorit",
    "Prefetch",
    "ParallelRefProc",
    "SoftRef",
    "NativeMemoryTracking",
    "AttachMechanism",
    "DynamicAgentLoading",
];

/// The names in `-XX:+Use…GC`.
const COLLECTORS: &[&str] = &["Serial", "Parallel", "ParallelOld", "G1", "Z", "Shenandoah", "Epsilon"];

/// Applies one option. `name` is the option without the `=value` that a long one may have; `value` takes its value.
pub fn apply(config: &mut Config, option: &str, name: &str, value: &mut dyn FnMut() -> Result<String>) -> Result<()> {
    let mut taken = None;
    let mut value = || value().map(|value| taken.insert(value).clone());
    let modules = &mut config.modules;
    match name {
        "-p" | "--module-path" => modules.module_path = Some(value()?),
        "--upgrade-module-path" => modules.upgrade_module_path = Some(value()?),
        "--limit-modules" => modules.limit_modules = Some(value()?),
        "--add-modules" => modules.add_modules.push(value()?),
        "--add-reads" => modules.add_reads.push(value()?),
        "--add-exports" => modules.add_exports.push(value()?),
        "--add-opens" => modules.add_opens.push(value()?),
        "--patch-module" => modules.patch_module.push(value()?),
        "--enable-native-access" => modules.enable_native_access.push(value()?),
        "--illegal-native-access" => modules.illegal_native_access = Some(value()?),
        "--show-module-resolution" => modules.show_module_resolution = true,
        "--illegal-access" => drop(value()?),
        "--sun-misc-unsafe-memory-access" => config.properties.push(("sun.misc.unsafe.memory.access".into(), value()?)),
        "--enable-preview" => config.enable_preview = true,
        "--print-code" => config.print_code = Some(value()?),
        "-Xshare:off" => config.disable_caches = true,
        "-noverify" | "-Xverify:none" => config.verify = Verify::None,
        "-verifyremote" | "-Xverify:remote" => config.verify = Verify::Remote,
        "-verify" | "-Xverify" | "-Xverify:all" => config.verify = Verify::All,
        _ if IGNORED.contains(&name) => {}
        _ => apply_joined(config, option)?,
    }
    let name = if name == "-p" { "--module-path" } else { name };
    config.input_arguments.push(taken.map_or_else(|| option.into(), |value| format!("{name}={value}")));
    Ok(())
}

/// Applies an option whose value follows its name in the same word.
fn apply_joined(config: &mut Config, option: &str) -> Result<()> {
    // The size options are older than their `X`.
    let size_of = |name| {
        option
            .strip_prefix("-X")
            .or(option.strip_prefix('-'))?
            .strip_prefix(name)
            .filter(|size: &&str| size.starts_with(|first: char| first.is_ascii_digit()))
    };
    if let Some(property) = option.strip_prefix("-D") {
        let (key, value) = property.split_once('=').unwrap_or((property, ""));
        config.properties.push((key.into(), value.into()));
    } else if let Some(size) = size_of("mx") {
        config.max_heap_bytes = Some(heap_bytes(option, size)?);
    } else if let Some(size) = size_of("ss") {
        config.stack_bytes = stack_bytes(option, bytes(option, size)?)?;
    } else if let Some(size) = size_of("ms").or(size_of("mn")) {
        // The heap takes memory as it needs it.
        bytes(option, size)?;
    } else if let Some(path) = option.strip_prefix("-Xbootclasspath/a:") {
        config.boot_class_path.extend(path.split(':').filter(|entry| !entry.is_empty()).map(Into::into));
    } else if let Some(flag) = option.strip_prefix("-XX:") {
        apply_flag(config, option, flag)?;
    } else if ["-javaagent:", "-agentlib:", "-agentpath:", "-Xrun"].iter().any(|agent| option.starts_with(agent)) {
        bail!("{option}: Demitasse does not support agents");
    } else if !apply_assertion(&mut config.assertions, option) {
        bail!("Unrecognized option: {option}");
    }
    Ok(())
}

fn apply_flag(config: &mut Config, option: &str, flag: &str) -> Result<()> {
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    let (switches, is_on) = (&mut config.switches, name.starts_with('+'));
    let unrecognized = || anyhow!("Unrecognized VM option '{}'", flag.trim_start_matches(['+', '-']));
    let collector = name.strip_prefix("+Use").and_then(|rest| rest.strip_suffix("GC"));
    match name {
        "+DisableExplicitGC" | "-DisableExplicitGC" => switches.ignore_explicit_collections = is_on,
        "+ExitOnOutOfMemoryError" | "-ExitOnOutOfMemoryError" => switches.exit_when_out_of_memory = is_on,
        "+ShowCodeDetailsInExceptionMessages" | "-ShowCodeDetailsInExceptionMessages" => {
            switches.omit_null_messages = !is_on
        }
        "ActiveProcessorCount" => switches.processors = Some(number(option, value, 1..=u16::MAX)?),
        "AutoBoxCacheMax" => config.properties.push(("java.lang.Integer.IntegerCache.high".into(), value.into())),
        "MaxRAMPercentage" => config.max_heap_percent = Some(number(option, value, 0.1..=100.0)?),
        "MaxHeapSize" => config.max_heap_bytes = Some(heap_bytes(option, value)?),
        "MaxMetaspaceSize" => config.max_metadata_bytes = Some(bytes(option, value)?),
        "MaxDirectMemorySize" => config.max_direct_bytes = Some(bytes(option, value)?),
        "ThreadStackSize" => config.stack_bytes = stack_bytes(option, bytes(option, value)?.saturating_mul(1 << 10))?,
        "GCStress" => config.collector_stress = Some(number(option, value, 1..=u32::MAX)?),
        "+Optimize" => config.optimize = Optimize::WhenHot,
        "-Optimize" => config.optimize = Optimize::Never,
        "+OptimizeEagerly" => config.optimize = Optimize::Eagerly,
        "+IgnoreUnrecognizedVMOptions" => {}
        _ if config.input_arguments.iter().any(|earlier| earlier == "-XX:+IgnoreUnrecognizedVMOptions") => {}
        _ if collector.is_some_and(|collector| !COLLECTORS.contains(&collector)) => return Err(unrecognized()),
        _ if IGNORED_FLAG_WORDS.iter().any(|word| name.contains(word)) => {}
        _ => return Err(unrecognized()),
    }
    Ok(())
}

/// Applies `-ea`, `-da:p...`, `-esa` and their kin. Returns false for any other option.
fn apply_assertion(assertions: &mut Assertions, option: &str) -> bool {
    let (switch, target) = option.split_once(':').map_or((option, None), |(switch, target)| (switch, Some(target)));
    let is_on = switch.starts_with("-e");
    match (switch, target) {
        ("-esa" | "-dsa" | "-enablesystemassertions" | "-disablesystemassertions", None) => {
            assertions.in_system_classes = is_on;
        }
        ("-ea" | "-da" | "-enableassertions" | "-disableassertions", _) => match target {
            None => assertions.in_user_classes = is_on,
            Some(target) => match target.strip_suffix("...") {
                Some(package) => assertions.packages.push((package.into(), is_on)),
                None => assertions.classes.push((target.into(), is_on)),
            },
        },
        _ => return false,
    }
    true
}

fn number<T: FromStr + PartialOrd + Display>(option: &str, text: &str, range: RangeInclusive<T>) -> Result<T> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.with_context(|| format!("{option} needs a number from {} to {}", range.start(), range.end()))
}

/// Reads a size such as `512k`, `64M` or `2g`.
fn bytes(option: &str, size: &str) -> Result<usize> {
    let unit = size.chars().last().and_then(|last| "kmgt".find(last.to_ascii_lowercase()));
    let (digits, scale) = unit.map_or((size, 1), |unit| (&size[..size.len() - 1], 1 << (10 * (unit + 1))));
    let bytes = digits.parse::<usize>().ok().and_then(|count| count.checked_mul(scale));
    bytes.with_context(|| format!("Invalid size: {option}"))
}

fn heap_bytes(option: &str, size: &str) -> Result<usize> {
    let bytes = bytes(option, size)?;
    ensure!(bytes >= MIN_HEAP_BYTES, "Too small maximum heap: {option}, where the least is 2m");
    Ok(bytes)
}

/// Zero asks for the default.
fn stack_bytes(option: &str, bytes: usize) -> Result<Option<usize>> {
    ensure!(bytes == 0 || STACK_BYTES.contains(&bytes), "Invalid thread stack size: {option} is not from 64k to 1g");
    Ok((bytes != 0).then_some(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_a_unit_in_either_case() {
        let read = |size| bytes("-Xmx", size).ok();
        assert_eq!(["7", "3k", "2M", "1g"].map(read), [7, 3 << 10, 2 << 20, 1 << 30].map(Some));
        assert_eq!(["", "m", "1.5g", "-1", "9999999999t", "4é"].map(read), [None; 6]);
    }
}
