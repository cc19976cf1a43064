//! Text for people: names that stay on their line, and the VM's objects in words.

use std::fmt::{self, Display, Write as _};
use std::io::Write;

use heap::Ref;
use runtime::class::Traits;
use runtime::{ClassRef, LoaderId, Vm};

/// Shows a name that the program chose, with escapes for what could forge a line or drive a terminal.
pub struct Plain<T>(pub T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| {
            let is_layout = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if c.is_control() || is_layout { write!(f, "\\u{:04x}", u32::from(c)) } else { f.write_char(c) }
        })
    }
}

/// Writes in one piece. A reader that has gone away is no reason to stop the program.
pub fn to_stderr(text: &impl Display) {
    _ = std::io::stderr().write_all(text.to_string().as_bytes());
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn size(bytes: usize) -> String {
    match bytes {
        ..10_240 => format!("{bytes} bytes"),
        10_240..10_485_760 => format!("{} KiB", bytes >> 10),
        _ => format!("{} MiB", bytes >> 20),
    }
}

/// Whether the class comes from the JDK or the VM.
pub fn is_jdk(class: ClassRef) -> bool {
    class.element().has(Traits::TRUSTED | Traits::STUB) || class.element().is_primitive()
}

pub fn loader_object(vm: &Vm, loader: LoaderId) -> Option<Ref> {
    vm.heap.anchored(vm.loader(loader).object?).non_null()
}

/// The name that the program gave the loader, or else its class and the identity hash that messages show.
pub fn loader_name(vm: &Vm, loader: LoaderId) -> String {
    let Some(object) = loader_object(vm, loader) else { return "bootstrap".into() };
    let class = vm.class_of(object);
    let unqualified = |name: String| name.rsplit('.').next().unwrap_or_default().to_owned();
    // Tomcat's loaders have no name, but know their application.
    let application = || vm.text_at(object, &["resources", "context", "name"]).map(|name| format!("webapp {name}"));
    let by_class = || unqualified(vm.text_at(object, &["nameAndId"]).unwrap_or_else(|| class.to_string()));
    vm.text_at(object, &["name"]).or_else(application).unwrap_or_else(by_class)
}

/// An object in a few words: its class, and for a class, a thread or a loader also its name.
pub fn object(vm: &Vm, object: Ref) -> String {
    let class = vm.class_of(object);
    if vm.known.class.is(class) {
        return format!("class {}", vm.represented_by(object).source_name());
    }
    let has_name = [&vm.known.thread, &vm.known.class_loader].iter().any(|it| class.is_subclass_of(it.get()));
    let name = has_name.then(|| vm.text_at(object, &["name"])).flatten();
    name.map_or_else(|| class.source_name(), |name| format!("{class} \"{name}\""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_break_a_line_or_drive_a_terminal() {
        assert_eq!(Plain("é<b>\n\u{1b}[2J\u{202e}").to_string(), "é<b>\\u000a\\u001b[2J\\u202e");
    }
}
