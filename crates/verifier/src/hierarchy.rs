//! What the verifier needs to know of other classes.

use classfile::{ClassFile, Name};

/// The loaded classes, as the defining loader of the class being verified sees them.
pub trait Hierarchy {
    /// A loaded class or interface; never an array.
    type Class: Copy + Eq;
    /// Why a class could not be loaded. It ends verification and is handed back unchanged.
    type Error;

    /// The class being verified.
    fn current(&self) -> Self::Class;

    /// Whether the current class is hidden. Its name then means it only in the `this_class` entry of its pool.
    fn is_hidden(&self) -> bool;

    /// Loads a class, without linking it, through the current class's loader. `name` is never an array's.
    fn load(&mut self, name: Name) -> Result<Self::Class, Self::Error>;

    fn file(&self, class: Self::Class) -> ClassFile<'_>;

    /// `Object` for an interface, and `None` for `Object`.
    fn superclass(&self, class: Self::Class) -> Option<Self::Class>;

    /// The direct superinterfaces.
    fn interfaces(&self, class: Self::Class) -> impl Iterator<Item = Self::Class>;

    /// Whether `class` is in the run-time package of the current class.
    fn in_current_package(&self, class: Self::Class) -> bool;
}
