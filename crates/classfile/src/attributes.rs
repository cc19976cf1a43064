//! Attributes, and lazy typed views of those that a VM reads (JVMS 4.7).
//!
//! An attribute in a file older than the version that defined it is not checked, so the typed views ignore it.

use crate::reader::{Reader, counted_rows, rows};
use crate::{AccessFlags, AnnotationTypes, ClassFile, Code, ConstantPool, CpIndex, Member, Name};

/// The attributes of a class, member, record component or `Code` attribute.
#[derive(Clone, Copy)]
pub struct Attributes<'a> {
    pub(crate) pool: ConstantPool<'a>,
    pub(crate) offset: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: Name<'a>,
    pub data: &'a [u8],
}

#[derive(Clone)]
pub struct AttributeIter<'a> {
    pool: ConstantPool<'a>,
    reader: Reader<'a>,
    remaining: u16,
}

impl<'a> AttributeIter<'a> {
    #[inline]
    pub(crate) fn next_raw(&mut self) -> Option<(CpIndex, &'a [u8])> {
        self.remaining = self.remaining.checked_sub(1)?;
        Some((CpIndex(self.reader.u16()?), self.reader.sized()?))
    }
}

impl<'a> Iterator for AttributeIter<'a> {
    type Item = Attribute<'a>;

    #[inline]
    fn next(&mut self) -> Option<Attribute<'a>> {
        self.next_raw().map(|(name, data)| Attribute { name: self.pool.utf8(name), data })
    }
}

impl<'a> Attributes<'a> {
    /// Steps over the attributes at `reader`, which must be reading a part of `pool`'s file.
    #[inline]
    pub(crate) fn read(pool: ConstantPool<'a>, reader: &mut Reader<'a>) -> Option<Self> {
        let offset = (reader.rest().as_ptr().addr() - pool.bytes.as_ptr().addr()) as u32;
        reader.skip_attributes()?;
        Some(Self { pool, offset })
    }

    /// Their position in the file, for [`ClassFile::attributes_at`].
    pub fn offset(&self) -> u32 {
        self.offset
    }

    #[inline]
    pub fn iter(&self) -> AttributeIter<'a> {
        let mut reader = Reader::new(&self.pool.bytes[self.offset as usize..]);
        let remaining = reader.u16().unwrap_or(0);
        AttributeIter { pool: self.pool, reader, remaining }
    }

    /// The contents of the first attribute of that name.
    #[inline]
    pub fn find(&self, name: &str) -> Option<&'a [u8]> {
        self.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.data)
    }

    /// Like [`find`](Self::find), for an attribute that counts only from class-file version `major` on.
    pub fn find_since(&self, major: u16, name: &str) -> Option<&'a [u8]> {
        if self.pool.major() >= major { self.find(name) } else { None }
    }

    fn index(&self, since: u16, name: &str) -> Option<CpIndex> {
        Reader::new(self.find_since(since, name)?).u16().map(CpIndex)
    }

    /// `flags` as reflection gives them: before version 49, an attribute did the work of one (JVMS 4.7.8).
    pub fn reflected(&self, flags: crate::AccessFlags) -> crate::AccessFlags {
        if self.find("Synthetic").is_some() { flags | crate::AccessFlags::SYNTHETIC } else { flags }
    }

    /// The generic signature of a class, member or record component.
    pub fn signature(&self) -> Option<Name<'a>> {
        self.index(49, "Signature").map(|index| self.pool.utf8(index))
    }

    /// The descriptors of the `RuntimeVisibleAnnotations`, such as `Ljava/lang/Deprecated;`.
    pub fn annotation_types(&self) -> AnnotationTypes<'a> {
        AnnotationTypes::new(self.pool, self.find_since(49, "RuntimeVisibleAnnotations").unwrap_or_default())
    }

    /// The code of a method that is neither abstract nor native.
    #[inline]
    pub fn code(&self) -> Option<Code<'a>> {
        Code::read(self.pool, &mut Reader::new(self.find("Code")?))
    }

    /// The initial value of a field. It counts, and is checked, only if the field is static.
    pub fn constant_value(&self) -> Option<CpIndex> {
        self.index(0, "ConstantValue")
    }

    /// The classes in a method's `throws` clause.
    pub fn exceptions(&self) -> impl ExactSizeIterator<Item = CpIndex> + Clone + use<'a> {
        // Of several, HotSpot keeps the last.
        let last = self.iter().filter(|attribute| attribute.name == "Exceptions").last();
        indices(last.map_or(&[], |attribute| attribute.data))
    }

    pub fn method_parameters(&self) -> Option<impl ExactSizeIterator<Item = MethodParameter> + use<'a>> {
        let parameters = rows(self.find("MethodParameters")?.get(1..)?);
        Some(parameters.map(|[name, flags]| MethodParameter { name: CpIndex(name), flags }))
    }
}

fn indices(table: &[u8]) -> impl ExactSizeIterator<Item = CpIndex> + Clone {
    counted_rows(table).map(|[index]| CpIndex(index))
}

/// Format checking leaves both parts unchecked: reflection reports bad ones. A nameless parameter has index 0.
#[derive(Clone, Copy, Debug)]
pub struct MethodParameter {
    pub name: CpIndex,
    pub flags: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct BootstrapMethod<'a> {
    /// A `MethodHandle` entry.
    pub method: CpIndex,
    arguments: &'a [u8],
}

impl<'a> BootstrapMethod<'a> {
    pub(crate) fn read(reader: &mut Reader<'a>) -> Option<Self> {
        Some(Self { method: CpIndex(reader.u16()?), arguments: reader.table(2)? })
    }

    pub fn arguments(&self) -> impl ExactSizeIterator<Item = CpIndex> + Clone + use<'a> {
        rows(self.arguments).map(|[index]| CpIndex(index))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct InnerClass<'a> {
    pub inner: CpIndex,
    /// `None` for a local or anonymous class.
    pub outer: Option<CpIndex>,
    /// `None` for an anonymous class.
    pub simple_name: Option<Name<'a>>,
    pub flags: AccessFlags,
}

#[derive(Clone, Copy, Debug)]
pub struct EnclosingMethod<'a> {
    pub class: CpIndex,
    /// Name and descriptor; `None` in an initializer.
    pub method: Option<(Name<'a>, Name<'a>)>,
}

#[derive(Clone, Copy)]
pub struct RecordComponent<'a> {
    pub name: Name<'a>,
    pub descriptor: Name<'a>,
    pub attributes: Attributes<'a>,
}

/// The entries of a counted list whose entries differ in size.
fn entries<'a, T>(list: &'a [u8], read: impl Fn(&mut Reader<'a>) -> Option<T>) -> impl Iterator<Item = T> {
    let mut reader = Reader::new(list);
    (0..reader.u16().unwrap_or(0)).map_while(move |_| read(&mut reader))
}

impl<'a> Member<'a> {
    #[inline]
    pub fn code(&self) -> Option<Code<'a>> {
        self.attributes.code()
    }

    /// The initial value of a static field.
    pub fn constant_value(&self) -> Option<CpIndex> {
        if self.flags.is_static() { self.attributes.constant_value() } else { None }
    }
}

impl<'a> ClassFile<'a> {
    pub fn source_file(&self) -> Option<Name<'a>> {
        self.attributes().index(0, "SourceFile").map(|index| self.pool().utf8(index))
    }

    pub fn bootstrap_methods(&self) -> impl Iterator<Item = BootstrapMethod<'a>> + use<'a> {
        entries(self.attributes().find_since(51, "BootstrapMethods").unwrap_or_default(), BootstrapMethod::read)
    }

    pub fn bootstrap_method(&self, number: u16) -> Option<BootstrapMethod<'a>> {
        self.bootstrap_methods().nth(usize::from(number))
    }

    pub fn inner_classes(&self) -> impl ExactSizeIterator<Item = InnerClass<'a>> + Clone + use<'a> {
        let pool = self.pool();
        counted_rows(self.attributes().find("InnerClasses").unwrap_or_default()).map(
            move |[inner, outer, name, flags]| InnerClass {
                inner: CpIndex(inner),
                outer: CpIndex(outer).nonzero(),
                simple_name: CpIndex(name).nonzero().map(|name| pool.utf8(name)),
                flags: (AccessFlags::from_bits_retain(flags) & AccessFlags::OF_NESTED_CLASS)
                    .with_implied_abstract(pool.major()),
            },
        )
    }

    pub fn enclosing_method(&self) -> Option<EnclosingMethod<'a>> {
        let [class, method] = rows(self.attributes().find_since(49, "EnclosingMethod")?).next()?;
        let method = CpIndex(method).nonzero().map(|method| self.pool().name_and_type(method));
        Some(EnclosingMethod { class: CpIndex(class), method })
    }

    pub fn nest_host(&self) -> Option<CpIndex> {
        self.attributes().index(55, "NestHost")
    }

    pub fn nest_members(&self) -> impl ExactSizeIterator<Item = CpIndex> + Clone + use<'a> {
        indices(self.attributes().find_since(55, "NestMembers").unwrap_or_default())
    }

    /// `None` unless the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<impl ExactSizeIterator<Item = CpIndex> + Clone + use<'a>> {
        self.attributes().find_since(61, "PermittedSubclasses").map(indices)
    }

    /// `None` unless the class has a `Record` attribute.
    pub fn record_components(&self) -> Option<impl Iterator<Item = RecordComponent<'a>> + use<'a>> {
        let pool = self.pool();
        Some(entries(self.attributes().find_since(60, "Record")?, move |reader| {
            let (name, descriptor) = (pool.utf8(CpIndex(reader.u16()?)), pool.utf8(CpIndex(reader.u16()?)));
            Some(RecordComponent { name, descriptor, attributes: Attributes::read(pool, reader)? })
        }))
    }
}
