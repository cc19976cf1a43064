//! The checks of the constant pool (JVMS 4.4).

use super::text::{Role, is_modified_utf8};
use super::{Checked, Checker};
use crate::pool::tag;
use crate::{Constant, CpIndex, FormatError, MemberKind, ReferenceKind};

impl Checker<'_> {
    /// Every reference is seen to lead to a simpler kind of entry: cafebabe would recurse along a chain or cycle.
    pub(super) fn check_constants(&mut self) -> Checked {
        let pool = self.pool;
        for (index, constant) in pool.iter() {
            match constant {
                Constant::Utf8(text) => {
                    require!(is_modified_utf8(text.bytes(), self.major), "Illegal UTF8 string in constant {index}");
                }
                Constant::Integer(_) | Constant::Float(_) | Constant::Long(_) | Constant::Double(_) => {}
                Constant::Class(name) => _ = self.text(name, Role::CLASS_NAME)?,
                Constant::String(text) => self.expect(text, tag::UTF8, "a string")?,
                Constant::MethodType(descriptor) => _ = self.text(descriptor, Role::METHOD_DESCRIPTOR)?,
                Constant::NameAndType { name, descriptor } => self.check_name_and_type(name, descriptor)?,
                Constant::Member { kind, class, name_and_type } => {
                    self.expect(class, tag::CLASS, "the class of a member")?;
                    let name = self.name_of(name_and_type)?;
                    require!(
                        kind != MemberKind::Method || pool.utf8(name) != "<clinit>",
                        "Bad method name in constant {index}"
                    );
                }
                Constant::Dynamic { name_and_type, .. } | Constant::InvokeDynamic { name_and_type, .. } => {
                    self.name_of(name_and_type)?;
                }
                Constant::MethodHandle { kind, reference } => self.check_method_handle(kind, reference)?,
                Constant::Module(_) | Constant::Package(_) => {
                    return Err(FormatError::malformed(format!("Constant {index} is allowed only in a module")));
                }
            }
        }
        Ok(())
    }

    fn check_name_and_type(&mut self, name: CpIndex, descriptor: CpIndex) -> Checked {
        self.expect(descriptor, tag::UTF8, "a signature")?;
        if self.pool.utf8(descriptor).bytes().starts_with(b"(") {
            self.method_signature(name, descriptor)?;
        } else {
            self.text(name, Role::FIELD_NAME)?;
            self.text(descriptor, Role::FIELD_DESCRIPTOR)?;
        }
        Ok(())
    }

    /// The name in a `NameAndType` entry, which may come later in the pool and so be unchecked.
    fn name_of(&self, name_and_type: CpIndex) -> Checked<CpIndex> {
        let Some(Constant::NameAndType { name, .. }) = self.pool.get(name_and_type) else {
            return Err(FormatError::malformed(format!("Constant {name_and_type} is not a name and type")));
        };
        self.expect(name, tag::UTF8, "a name")?;
        Ok(name)
    }

    fn check_method_handle(&self, kind: ReferenceKind, reference: CpIndex) -> Checked {
        let Some(Constant::Member { name_and_type, .. }) = self.pool.get(reference) else {
            return Err(FormatError::malformed(format!("Method handle refers to {reference}, which is not a member")));
        };
        let is_constructor = self.pool.utf8(self.name_of(name_and_type)?) == "<init>";
        require!(
            kind.is_field()
                || kind == ReferenceKind::InvokeInterface
                || is_constructor == (kind == ReferenceKind::NewInvokeSpecial),
            "Bad method name in constant {reference} for a method handle of kind {kind:?}"
        );
        Ok(())
    }
}
