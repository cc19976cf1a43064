//! What many natives share: fields by name, and small conversions.

use std::time::{Duration, Instant};

use classfile::BasicType;
use heap::Ref;
use runtime::handle::Stored;
use runtime::native::Argument;
use runtime::{ClassRef, Handle, JResult, Thread, Thrown, call, new, string, throw};

/// A reference argument without a handle, for hot natives that are done with it before anything can collect.
#[derive(Clone, Copy)]
pub struct Raw(pub Ref);

impl Argument for Raw {
    const TYPE: BasicType = BasicType::Reference;

    #[inline]
    fn from_slot(_: &Thread, slot: u64) -> JResult<Self> {
        Ok(Self(Ref(slot as u32)))
    }
}

fn required_offset(class: ClassRef, name: &str) -> usize {
    let field = class.topmost_field(name);
    field.unwrap_or_else(|| panic!("{class} has the field {name} in every supported release")).offset as usize
}

/// Access to the fields of the JDK's objects, where it is too rare to deserve a place in [`runtime::known`].
pub trait Fields: Copy {
    fn field<T: Stored>(self, t: &Thread, name: &str) -> T;
    fn set_field<T: Stored>(self, t: &Thread, name: &str, value: T);

    fn object(self, t: &Thread, name: &str) -> Option<Handle> {
        self.field(t, name)
    }

    fn set_object(self, t: &Thread, name: &str, value: impl Into<Option<Handle>>) {
        self.set_field(t, name, value.into());
    }
}

impl Fields for Handle {
    fn field<T: Stored>(self, t: &Thread, name: &str) -> T {
        self.get_at(t, required_offset(self.class(t), name))
    }

    fn set_field<T: Stored>(self, t: &Thread, name: &str, value: T) {
        self.set_at(t, required_offset(self.class(t), name), value);
    }
}

/// The static fields.
impl Fields for ClassRef {
    fn field<T: Stored>(self, t: &Thread, name: &str) -> T {
        self.mirror(t).get_at(t, required_offset(self, name))
    }

    fn set_field<T: Stored>(self, t: &Thread, name: &str, value: T) {
        self.mirror(t).set_at(t, required_offset(self, name), value);
    }
}

/// An array of `component`, with an element made from each item.
pub fn array_of<I: IntoIterator<IntoIter: ExactSizeIterator>, E: Into<Option<Handle>>>(
    t: &Thread,
    component: ClassRef,
    items: I,
    element: impl FnMut(I::Item) -> JResult<E>,
) -> JResult<Handle> {
    new::array_from(t, loader::array_of(t, component)?, items, element)
}

pub fn class_array(t: &Thread, classes: &[ClassRef]) -> JResult<Handle> {
    array_of(t, t.known().class.get(), classes, |class| Ok(class.mirror(t)))
}

pub fn string_array(t: &Thread, texts: &[impl AsRef<str>]) -> JResult<Handle> {
    array_of(t, t.known().string.get(), texts, |text| string::new(t, text.as_ref()))
}

/// An instance of a bootstrap class on which no constructor has run.
pub fn blank(t: &Thread, class: &str) -> JResult<Handle> {
    new::instance(t, call::boot_class(t, class)?)
}

pub fn optional_name(t: &Thread, name: Option<classfile::Name>) -> JResult<Option<Handle>> {
    name.map(|name| string::intern_name(t, name)).transpose()
}

/// Caps the timeout, as Java code says "forever" with `Long.MAX_VALUE`.
pub fn deadline_after(timeout: Duration) -> Option<Instant> {
    const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);
    Instant::now().checked_add(timeout.min(CENTURY))
}

/// For the features that this VM leaves out.
pub fn unsupported(t: &Thread, feature: &str) -> Thrown {
    throw::unsupported_operation(t, format_args!("Demitasse does not support {feature}"))
}
