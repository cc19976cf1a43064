//! Which attributes count where (JVMS 4.7), and the checks of those that cafebabe cannot be given as they are.

use foldhash::HashSet;

use super::text::Role;
use super::{Checked, Checker, modifiers};
use crate::pool::tag;
use crate::reader::rows;
use crate::{AccessFlags, Attributes, BootstrapMethod, CpIndex, FormatError, Reader};

/// What a list of attributes belongs to.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Class,
    InstanceField,
    /// With the field's descriptor.
    StaticField(CpIndex),
    Method {
        parameter_slots: usize,
        has_code: bool,
    },
    RecordComponent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    /// cafebabe checks the contents.
    Delegate,
    /// A VM must load the class whatever the contents are.
    Opaque,
    ConstantValue(CpIndex),
    Code {
        parameter_slots: usize,
    },
    MethodParameters,
    InnerClasses,
    BootstrapMethods,
    Record,
}

/// How to check an attribute, and the first version in which it counts; `None` if it means nothing on this owner.
fn rule(name: &[u8], owner: Owner) -> Option<(Treatment, u16)> {
    use Owner::{Class, Method, RecordComponent, StaticField};
    use Treatment::*;
    Some(match (name, owner) {
        (b"Code", Method { parameter_slots, .. }) => (Code { parameter_slots }, 45),
        (b"ConstantValue", StaticField(descriptor)) => (ConstantValue(descriptor), 45),
        (b"Exceptions", Method { .. }) | (b"SourceFile", Class) => (Delegate, 45),
        (b"MethodParameters", Method { .. }) => (MethodParameters, 45),
        (b"Synthetic" | b"Deprecated", RecordComponent) => return None,
        (b"Synthetic" | b"Deprecated", _) => (Delegate, 45),
        (b"InnerClasses", Class) => (InnerClasses, 45),
        (b"SourceDebugExtension", Class) => (Opaque, 45),
        (b"Signature", _) | (b"EnclosingMethod", Class) => (Delegate, 49),
        (b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations", _)
        | (b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations", _)
        | (b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations", Method { .. })
        | (b"AnnotationDefault", Method { .. }) => (Opaque, 49),
        (b"BootstrapMethods", Class) => (BootstrapMethods, 51),
        (b"NestHost" | b"NestMembers", Class) => (Delegate, 55),
        (b"Record", Class) => (Record, 60),
        (b"PermittedSubclasses", Class) => (Delegate, 61),
        _ => return None,
    })
}

pub(super) fn wrong_length(attribute: &str) -> FormatError {
    FormatError::malformed(format!("{attribute} attribute has the wrong length"))
}

impl<'a> Checker<'a> {
    pub(super) fn check_attributes(&mut self, attributes: Attributes<'a>, owner: Owner) -> Checked {
        let count_at = self.digest.len();
        let mut count = 0u16;
        self.emit([count]);
        let mut seen = smallvec::SmallVec::<[&[u8]; 8]>::new();
        let mut attributes = attributes.iter();
        while let Some((name_index, data)) = attributes.next_raw() {
            self.expect(name_index, tag::UTF8, "an attribute name")?;
            let name = self.pool.utf8(name_index);
            let rule = rule(name.bytes(), owner).filter(|&(_, since)| self.major >= since);
            let Some((treatment, _)) = rule else { continue };
            if !matches!(name.bytes(), b"Exceptions" | b"Synthetic" | b"Deprecated") {
                require!(!seen.contains(&name.bytes()), "Multiple {name} attributes");
                seen.push(name.bytes());
            }

            let start = self.digest.len();
            self.emit([name_index.0, 0, 0]);
            if self.check_contents(treatment, data)? {
                let length = (self.digest.len() - start - 6) as u32;
                self.digest[start + 2..start + 6].copy_from_slice(&length.to_be_bytes());
                count += 1;
            } else {
                self.digest.truncate(start);
            }
        }
        self.digest[count_at..count_at + 2].copy_from_slice(&count.to_be_bytes());

        let has = |name: &str| seen.contains(&name.as_bytes());
        if let Owner::Method { has_code, .. } = owner {
            require!(has("Code") || !has_code, "Absent Code attribute in method that is not native or abstract");
            require!(has_code || !has("Code"), "Code attribute in native or abstract method");
        }
        require!(!(has("NestHost") && has("NestMembers")), "Conflicting NestHost and NestMembers attributes");
        require!(
            !(has("PermittedSubclasses") && self.file.flags().is_final()),
            "PermittedSubclasses attribute in final class"
        );
        Ok(())
    }

    /// Says whether it has left contents in the digest.
    fn check_contents(&mut self, treatment: Treatment, data: &'a [u8]) -> Checked<bool> {
        match treatment {
            Treatment::Delegate => self.digest.extend_from_slice(data),
            Treatment::Code { parameter_slots } => self.check_code(data, parameter_slots)?,
            Treatment::BootstrapMethods => {
                self.digest_bootstrap_methods(data).ok_or_else(|| wrong_length("BootstrapMethods"))?
            }
            Treatment::Record => self.check_record(data)?,
            Treatment::Opaque => return Ok(false),
            Treatment::ConstantValue(descriptor) => return self.check_constant_value(data, descriptor).and(Ok(false)),
            Treatment::InnerClasses => return self.check_inner_classes(data).and(Ok(false)),
            Treatment::MethodParameters => {
                let fits = data.split_first().is_some_and(|(&count, rest)| rest.len() == 4 * usize::from(count));
                return if fits { Ok(false) } else { Err(wrong_length("MethodParameters")) };
            }
        }
        Ok(true)
    }

    fn check_constant_value(&self, data: &[u8], descriptor: CpIndex) -> Checked {
        let value = CpIndex(u16::from_be_bytes(data.try_into().map_err(|_| wrong_length("ConstantValue"))?));
        let tag = match self.pool.utf8(descriptor).bytes() {
            b"Z" | b"B" | b"C" | b"S" | b"I" => tag::INTEGER,
            b"J" => tag::LONG,
            b"F" => tag::FLOAT,
            b"D" => tag::DOUBLE,
            b"Ljava/lang/String;" => tag::STRING,
            _ => return Err(FormatError::malformed("Only a primitive or String field can have a constant value")),
        };
        self.expect(value, tag, "the constant value of a field")
    }

    fn check_inner_classes(&self, data: &[u8]) -> Checked {
        let mut reader = Reader::new(data);
        let table = reader.table(8).filter(|_| self.major < 49 || reader.rest().is_empty());
        let mut seen = HashSet::default();
        for [inner, outer, name, flags] in rows(table.ok_or_else(|| wrong_length("InnerClasses"))?) {
            self.expect(CpIndex(inner), tag::CLASS, "an inner class")?;
            CpIndex(outer).nonzero().map(|outer| self.non_array_class(outer, "outer class")).transpose()?;
            CpIndex(name).nonzero().map(|name| self.expect(name, tag::UTF8, "an inner class name")).transpose()?;
            require!(inner != outer, "Class is both outer and inner class");
            let flags = AccessFlags::from_bits_retain(flags);
            modifiers::check_class(flags, self.major)?;
            require!(
                self.major < 49 || seen.insert((inner, outer, name, flags & AccessFlags::OF_NESTED_CLASS)),
                "Duplicate entry in InnerClasses attribute"
            );
        }
        Ok(())
    }

    /// Leaves out the arguments that are dynamic constants, which cafebabe refuses.
    fn digest_bootstrap_methods(&mut self, data: &[u8]) -> Option<()> {
        let pool = self.pool;
        let mut reader = Reader::new(data);
        let count = reader.u16()?;
        self.emit([count]);
        for _ in 0..count {
            let bootstrap = BootstrapMethod::read(&mut reader)?;
            let arguments = bootstrap.arguments().filter(|&argument| pool.tag(argument) != tag::DYNAMIC);
            self.emit([bootstrap.method.0, arguments.clone().count() as u16]);
            self.emit(arguments.map(|argument| argument.0));
        }
        reader.rest().is_empty().then_some(())
    }

    fn check_record(&mut self, data: &'a [u8]) -> Checked {
        let malformed = || wrong_length("Record");
        let mut reader = Reader::new(data);
        let count = reader.u16().ok_or_else(malformed)?;
        self.emit([count]);
        for _ in 0..count {
            let (name, descriptor) = reader.u16().zip(reader.u16()).ok_or_else(malformed)?;
            self.text(CpIndex(name), Role::FIELD_NAME)?;
            self.text(CpIndex(descriptor), Role::FIELD_DESCRIPTOR)?;
            self.emit([name, descriptor]);
            let attributes = Attributes::read(self.pool, &mut reader).ok_or_else(malformed)?;
            self.check_attributes(attributes, Owner::RecordComponent)?;
        }
        if reader.rest().is_empty() { Ok(()) } else { Err(malformed()) }
    }
}
