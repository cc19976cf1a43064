//! Runs the verifier over the loaded classes (JVMS 5.4.1).

use classfile::{ClassFile, Name};
use runtime::class::Traits;
use runtime::options::Verify;
use runtime::{ClassRef, JResult, Thread, Thrown, throw};
use verifier::{Error, Hierarchy};

use crate::file_of;

/// Returns whether the class is one that gets verified.
pub(crate) fn verify(t: &Thread, class: ClassRef) -> JResult<bool> {
    let is_exempt = match t.vm().options.verify {
        Verify::None => true,
        Verify::Remote => class.has(Traits::TRUSTED | Traits::UNCHECKED),
        Verify::All => class.has(Traits::UNCHECKED),
    };
    if is_exempt {
        return Ok(false);
    }
    t.emit(|| runtime::Event::Verifying { class });
    verify_in_place_of(t, class, file_of(class)).map(|()| true)
}

/// Verifies the code in `file` as if it were that of `class`.
pub fn verify_in_place_of(t: &Thread, class: ClassRef, file: &ClassFile) -> JResult<()> {
    match verifier::verify(file, &mut Loaded { t, current: class }) {
        Ok(()) => Ok(()),
        Err(Error::Load(thrown)) => Err(thrown),
        Err(Error::Rejected(rejection)) => Err(throw::new(t, rejection.kind.class_name(), rejection)),
    }
}

struct Loaded<'a> {
    t: &'a Thread,
    current: ClassRef,
}

impl Hierarchy for Loaded<'_> {
    type Class = ClassRef;
    type Error = Thrown;

    fn current(&self) -> ClassRef {
        self.current
    }

    fn load(&mut self, name: Name) -> JResult<ClassRef> {
        loader::load(self.t, self.current.loader, name)
    }

    fn is_hidden(&self) -> bool {
        self.current.has(Traits::HIDDEN)
    }

    fn file(&self, class: ClassRef) -> ClassFile<'_> {
        *file_of(class)
    }

    fn superclass(&self, class: ClassRef) -> Option<ClassRef> {
        class.superclass
    }

    fn interfaces(&self, class: ClassRef) -> impl Iterator<Item = ClassRef> {
        class.interfaces.iter().copied()
    }

    fn in_current_package(&self, class: ClassRef) -> bool {
        class.shares_package_with(self.current)
    }
}
