//! Wildcards in a class path.

use std::fs;

/// Replaces each entry `folder/*` by the jars in that folder. One that matches nothing stays as it is.
pub fn expand_wildcards(class_path: &str) -> String {
    class_path
        .split(':')
        .map(|entry| jars_matching(entry).unwrap_or_else(|| entry.into()))
        .collect::<Vec<_>>()
        .join(":")
}

fn jars_matching(entry: &str) -> Option<String> {
    let folder = entry.strip_suffix('*').filter(|folder| folder.is_empty() || folder.ends_with('/'))?;
    let files = fs::read_dir(if folder.is_empty() { "." } else { folder }).ok()?;
    let names = files.filter_map(|file| file.ok()?.file_name().into_string().ok());
    let is_jar = |name: &String| (name.ends_with(".jar") || name.ends_with(".JAR")) && !name.contains(':');
    let jars: Vec<_> = names.filter(is_jar).map(|name| format!("{folder}{name}")).collect();
    (!jars.is_empty()).then(|| jars.join(":"))
}
