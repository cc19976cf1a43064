//! A plugin host with hot reload: `cargo run --release --example plugin_host`.
//!
//! The plugin is one Java source file. Whenever its text has changed, the host compiles it with the JDK's compiler in
//! the same VM, loads it in a new loader, and lets the old version unload.

use std::fs;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use demitasse::{Config, Method, Object, Stage, Value, Vm};
use tempfile::TempDir;

const STEPS_PER_REQUEST: u64 = 5_000_000;

pub type Log = Rc<dyn Fn(String)>;

struct Host {
    vm: Vm,
    log: Log,
    file: PathBuf,
    versions: u32,
    plugin: Option<Plugin>,
}

/// All that keeps one version of the plugin loaded.
struct Plugin {
    source: String,
    handle: Method,
    /// The loader reads classes from here when they are first used.
    _classes: TempDir,
}

impl Host {
    fn new(file: PathBuf, log: Log) -> Result<Self> {
        let vm = Vm::new(Config::default())?;
        let events = log.clone();
        vm.on_class_event(move |event| {
            if let (Stage::Loaded | Stage::Unloaded, "Plugin", Some(loader)) =
                (event.stage, &*event.class, event.loader)
            {
                events(format!("{:?} {loader}", event.stage));
            }
        })?;
        Ok(Self { vm, log, file, versions: 0, plugin: None })
    }

    fn ask(&mut self, request: &str) -> Result<String> {
        let source = fs::read_to_string(&self.file)?;
        if self.plugin.as_ref().is_none_or(|plugin| plugin.source != source) {
            self.plugin = Some(self.load(source)?);
            self.vm.collect()?;
        }
        self.vm.set_step_budget(Some(STEPS_PER_REQUEST));
        let answer = self.plugin.as_ref().context("no plugin")?.handle.call((request,));
        self.vm.set_step_budget(None);
        Ok(answer?)
    }

    fn load(&mut self, source: String) -> Result<Plugin> {
        let classes = tempfile::tempdir()?;
        let javac: Object = self.vm.class("javax.tools.ToolProvider")?.call("getSystemJavaCompiler", ())?;
        let options = vec!["-d".into(), classes.path().display().to_string(), self.file.display().to_string()];
        let status: i32 = javac.call("run", (Value::NULL, Value::NULL, Value::NULL, options))?;
        ensure!(status == 0, "the plugin does not compile");

        self.versions += 1;
        let loader = self.vm.system_loader()?.new_child(&format!("version {}", self.versions), &[classes.path()])?;
        let class = loader.class("Plugin")?;
        let log = self.log.clone();
        class.bind("log", move |message: String| log(format!("The plugin says: {message}")))?;
        Ok(Plugin { source, handle: class.method("handle")?, _classes: classes })
    }
}

/// Edits a plugin while it is in use.
pub fn demonstrate(log: Log) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut host = Host::new(folder.path().join("Plugin.java"), log.clone())?;
    for body in [
        r#"log("brewing"); return "One " + order;"#,
        r#"while (true) {}"#,
        r#"return order.substring(20);"#,
        r#"return "A double " + order.toUpperCase();"#,
    ] {
        let members =
            format!("static native void log(String message); static String handle(String order) {{ {body} }}");
        fs::write(&host.file, format!("class Plugin {{ {members} }}"))?;
        log(host.ask("espresso").unwrap_or_else(|error| format!("Failed: {error}")));
    }
    Ok(())
}

fn main() -> Result<()> {
    demonstrate(Rc::new(|line| println!("{line}")))
}
