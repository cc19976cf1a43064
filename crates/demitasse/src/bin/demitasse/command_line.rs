//! The structure of the command line: options, then what to run, then the program's own arguments.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use demitasse::{Config, Main, Query};

use crate::argument_files::{self, Words};
use crate::{class_path, diagnostics, vm_options};

pub struct CommandLine {
    pub config: Config,
    pub explanations: diagnostics::Options,
    /// What to print before the action.
    pub queries: Vec<Query>,
    pub action: Action,
}

pub enum Action {
    Run(Main, Vec<OsString>),
    Check(Vec<PathBuf>),
    ListUnboundNatives,
    /// Nothing but the queries.
    Answer,
    Help,
    /// The line does not say what to run.
    Usage,
}

/// The name of an option, and the value that a long one may have attached.
fn split_option(option: &str) -> (&str, Option<&str>) {
    match option.split_once('=') {
        Some((name, value)) if name.starts_with("--") => (name, Some(value)),
        _ => (option, None),
    }
}

impl CommandLine {
    pub fn parse(words: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut words = Words::new(words)?;
        let mut line = Self {
            config: Config::default(),
            explanations: Default::default(),
            queries: Vec::new(),
            action: Action::Usage,
        };
        let (mut class_path, mut source_release, mut is_jar) = (None, None, false);
        let main = loop {
            let Some(word) = words.next_expanded()? else { break None };
            if !word.as_encoded_bytes().starts_with(b"-") {
                if let Action::Check(paths) = &mut line.action {
                    paths.push(word.into());
                    continue;
                }
                let is_source =
                    || Path::new(&word).extension().is_some_and(|it| it == "java") && Path::new(&word).exists();
                break Some(match source_release.take() {
                    Some(_) if is_jar => bail!("-jar cannot be used with --source"),
                    None if is_jar => Main::Jar(word),
                    None if !is_source() => Main::Class(word),
                    release => Main::Source { file: word, release },
                });
            }
            let option = &*word.to_string_lossy();
            let (name, attached) = split_option(option);
            let mut value = || match attached {
                Some(value) => Ok(value.to_owned()),
                None => Ok(words
                    .next_expanded()?
                    .with_context(|| format!("{name} needs a value"))?
                    .to_string_lossy()
                    .into_owned()),
            };
            match name {
                "-cp" | "-classpath" | "--class-path" => class_path = Some(value()?),
                "--check" => line.action = Action::Check(attached.map(PathBuf::from).into_iter().collect()),
                "--list-unbound-natives" => return Ok(Self { action: Action::ListUnboundNatives, ..line }),
                "-jar" => is_jar = true,
                "-m" | "--module" => break Some(Main::Module(value()?.into())),
                "--source" => source_release = Some(value()?),
                "--java-home" => line.config.java_home = Some(value()?.into()),
                "-showversion" | "--show-version" => {
                    line.queries.push(Query::Version { to_stderr: name == "-showversion" })
                }
                "-version" | "--version" => return Ok(line.only(Query::Version { to_stderr: name == "-version" })),
                "--list-modules" => line = line.only(Query::ListModules),
                "-d" | "--describe-module" => line = line.only(Query::DescribeModule(value()?)),
                "-h" | "-?" | "-help" | "--help" | "-X" | "--help-extra" => {
                    return Ok(Self { action: Action::Help, ..line });
                }
                "--disable-@files" => words.stop_expanding(),
                _ if name.starts_with("-XshowSettings") => line.queries.push(Query::Settings(option.into())),
                _ => line.configure(option, &mut value)?,
            }
        };
        if words.is_from_environment() && main.is_some() {
            bail!("Cannot specify main class in environment variable JDK_JAVA_OPTIONS");
        }
        for word in argument_files::in_variable("_JAVA_OPTIONS")? {
            let option = &*word.to_string_lossy();
            let (name, attached) = split_option(option);
            let mut value = || attached.map(str::to_owned).with_context(|| format!("{name} needs a value"));
            line.configure(option, &mut value)?;
        }
        if let Some(class_path) = class_path.or_else(|| env::var("CLASSPATH").ok()) {
            line.config.class_path = class_path::expand_wildcards(&class_path);
        }
        line.config.repeatable = line.explanations.diagnostics.seed.is_some();
        match (main, &line.action) {
            (_, Action::Answer | Action::Check(_)) => {}
            (Some(main), _) => line.action = Action::Run(main, words.collect()),
            (None, _) if is_jar => bail!("-jar requires jar file specification"),
            (None, _) => {}
        }
        Ok(line)
    }

    /// Applies an option that is the VM's, not the launcher's.
    fn configure(&mut self, option: &str, mut value: &mut dyn FnMut() -> Result<String>) -> Result<()> {
        let (name, attached) = split_option(option);
        if !self.explanations.apply(name, attached, &mut value)? {
            return vm_options::apply(&mut self.config, option, name, value);
        }
        self.config.input_arguments.push(option.into());
        Ok(())
    }

    fn only(mut self, query: Query) -> Self {
        self.queries.push(query);
        Self { action: Action::Answer, ..self }
    }
}
