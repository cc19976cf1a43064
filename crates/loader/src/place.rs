//! Where a class is: its loader, its module and its package, and how error messages word that.

use std::fmt;

use classfile::{AccessFlags, Name};
use runtime::{ClassRef, Handle, LoaderId, Thread, string};

use crate::{loaders, modules};

/// The place of a class, or of one that is about to be defined. It is shown as the class's name.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) class: Option<ClassRef>,
    pub(crate) loader: LoaderId,
    /// `None` until the JDK has defined `java.base`.
    pub(crate) module: Option<Handle>,
}

impl Place<'_> {
    pub fn of(t: &Thread, class: ClassRef) -> Self {
        let module = t.handle(t.heap().get(t.heap().anchored(class.mirror), t.known().class_module.get()));
        Self { name: class.element().name, class: Some(class), loader: class.loader, module }
    }

    pub(crate) fn shares_package_with(self, class: ClassRef) -> bool {
        self.loader == class.loader && self.name.package() == class.name.package()
    }

    pub(crate) fn shares_module_with(self, t: &Thread, other: Place) -> bool {
        t.raw(self.module) == t.raw(other.module)
    }

    /// `unnamed module of loader 'app'`.
    pub fn location(self, t: &Thread) -> String {
        let module = match self.module.map(|module| modules::name_of(t, module)) {
            None => "module java.base".to_owned(),
            Some(None) => "unnamed module".to_owned(),
            Some(Some(name)) => {
                format!("module {name}{}", modules::version_suffix(t.vm(), self.loader, self.name.package()))
            }
        };
        format!("{module} of loader {}", loader_name(t, self.loader))
    }

    /// `p.A is in unnamed module of loader 'app'`.
    pub fn describe(self, t: &Thread) -> String {
        format!("{self} is in {}", self.location(t))
    }

    /// As [`Self::describe`], and then the parent of a user-defined loader.
    pub fn with_parent(self, t: &Thread) -> String {
        if loaders::is_built_in(t.vm(), self.loader) {
            return self.describe(t);
        }
        format!("{}, parent loader {}", self.describe(t), loader_name(t, loaders::parent(t, self.loader)))
    }

    /// Describes two classes, in one clause if they are in one module.
    pub fn describe_with(self, t: &Thread, other: Place) -> String {
        if self.shares_module_with(t, other) {
            format!("{self} and {other} are in {}", other.location(t))
        } else {
            format!("{}; {}", self.describe(t), other.describe(t))
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.class {
            Some(class) => class.fmt(f),
            None => self.name.external().fmt(f),
        }
    }
}

/// `'app'`, `'name' @1b6d3586` or `p.Loader @1b6d3586`.
pub fn loader_name(t: &Thread, loader: LoaderId) -> String {
    let Some(object) = t.vm().loader(loader).object(t) else { return "'bootstrap'".to_owned() };
    object
        .get(t, &t.known().loader_name_and_id)
        .map_or_else(|| object.class(t).to_string(), |it| string::to_rust(t, it))
}

/// What messages call a class with these flags.
pub fn kind_of(flags: AccessFlags) -> &'static str {
    match (flags.is_interface(), flags.is_abstract()) {
        (true, _) => "interface",
        (false, true) => "abstract class",
        (false, false) => "class",
    }
}
