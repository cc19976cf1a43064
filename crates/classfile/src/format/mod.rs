//! Format checking (JVMS 4.8), with HotSpot's verdicts where the specification leaves room.
//!
//! One walk over the file makes the checks that cafebabe lacks, and writes the *digest* that cafebabe then checks: a
//! copy without the parts that it would refuse wrongly, or could spend unbounded time or stack on. Left to cafebabe
//! are the constants that a version allows, the kinds of member references and method handles, duplicate members,
//! catch types, bootstrap methods, and the attributes marked `Delegate`.

/// Fails with a `ClassFormatError` unless a condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(crate::FormatError::malformed(format!($($message)*)));
        }
    };
}

mod attributes;
mod code;
mod constants;
mod modifiers;
mod text;

use bumpalo::Bump;
use foldhash::HashSet;

use self::attributes::Owner;
use self::text::Role;
use crate::class::{MAGIC, RawMember};
use crate::error::THE_CLASS;
use crate::pool::tag;
use crate::{
    AccessFlags, ClassFile, ConstantPool, CpIndex, FormatError, FormatErrorKind, MethodDescriptor, Name, Reader,
};

const OLDEST_MAJOR: u16 = 45;
const PREVIEW_MINOR: u16 = 0xffff;
const MAX_PARAMETER_SLOTS: usize = 255;

type Checked<T = ()> = Result<T, FormatError>;

#[derive(Clone, Copy, Debug)]
pub struct FormatOptions {
    /// The newest class-file version of the JDK in use: 61 for JDK 17.
    pub max_major: u16,
    pub preview_enabled: bool,
}

/// Checks that `bytes` is a well-formed class file. Bytecode and stack maps are left to the verifier.
pub fn check_format(bytes: &[u8], options: FormatOptions) -> Result<(), FormatError> {
    let mut header = Reader::new(bytes);
    if let (Some(MAGIC), Some(minor), Some(major)) = (header.u32(), header.u16(), header.u16()) {
        check_version(major, minor, options)?;
    }
    let arena = Bump::new();
    let file = ClassFile::index(bytes, &arena)?;
    let (pool, major) = (file.pool(), file.major());
    let mut checker = Checker { file, pool, major, roles: vec![Role::empty(); pool.len()], digest: Vec::new() };
    checker.check_class()?;

    let mut digest = Vec::with_capacity(bytes.len());
    checker.write_pool(&mut digest);
    digest.append(&mut checker.digest);
    match cafebabe::parse_class_with_options(&digest, cafebabe::ParseOptions::default().parse_bytecode(false)) {
        Ok(_) => Ok(()),
        Err(error) => Err(FormatError::malformed(error.to_string())),
    }
}

/// JVMS 4.1.
fn check_version(major: u16, minor: u16, options: FormatOptions) -> Checked {
    let newest = options.max_major;
    let version = format_args!("(class file version {major}.{minor})");
    let message = if major < OLDEST_MAJOR {
        format!("{THE_CLASS} {version} was compiled with an invalid major version")
    } else if major > newest {
        format!(
            "{THE_CLASS} has been compiled by a more recent version of the Java Runtime {version}, this version of \
             the Java Runtime only recognizes class file versions up to {newest}.0"
        )
    } else if major < 56 || minor == 0 {
        return Ok(());
    } else if minor != PREVIEW_MINOR {
        format!("{THE_CLASS} {version} was compiled with an invalid non-zero minor version")
    } else if major != newest {
        format!("{THE_CLASS} {version} was compiled with the preview features of another release than {newest}.{minor}")
    } else if !options.preview_enabled {
        format!("Preview features are not enabled for {THE_CLASS} {version}. Try running with '--enable-preview'")
    } else {
        return Ok(());
    };
    Err(FormatError { kind: FormatErrorKind::UnsupportedClassVersion, message })
}

struct Checker<'a> {
    file: ClassFile<'a>,
    pool: ConstantPool<'a>,
    major: u16,
    /// What each `Utf8` entry has been found valid as, so that a long text is not checked once per use.
    roles: Vec<Role>,
    /// The digest from the end of the pool on.
    digest: Vec<u8>,
}

impl<'a> Checker<'a> {
    fn emit(&mut self, values: impl IntoIterator<Item = u16>) {
        self.digest.extend(values.into_iter().flat_map(u16::to_be_bytes));
    }

    fn check_class(&mut self) -> Checked {
        let file = self.file;
        modifiers::check_class(file.raw_flags(), self.major)?;
        self.check_constants()?;

        let name = self.non_array_class(file.this_index(), "this class")?;
        let super_name = file.super_index().map(|index| self.non_array_class(index, "superclass")).transpose()?;
        require!(super_name.is_some() || name == "java/lang/Object", "Invalid superclass index 0");
        require!(
            !file.flags().is_interface() || super_name.is_some_and(|name| name == "java/lang/Object"),
            "Interfaces must have java.lang.Object as superclass"
        );
        let mut interfaces = HashSet::default();
        for index in file.interface_indices() {
            let name = self.non_array_class(index, "interface")?;
            require!(interfaces.insert(name), "Duplicate interface name {name:?}");
        }
        self.emit([file.flags().bits(), file.this_index().0, file.super_index().unwrap_or_default().0, 0]);

        type CheckMember<'a> = fn(&mut Checker<'a>, &RawMember<'a>) -> Checked<Owner>;
        for (mut members, check) in
            [(file.fields(), Self::check_field as CheckMember), (file.methods(), Self::check_method)]
        {
            self.emit([members.len() as u16]);
            while let Some(member) = members.next_raw() {
                let owner = check(self, &member)?;
                self.emit([member.flags.bits(), member.name.0, member.descriptor.0]);
                self.check_attributes(member.attributes, owner)?;
            }
        }
        self.check_attributes(file.attributes(), Owner::Class)
    }

    /// JVMS 4.5.
    fn check_field(&mut self, field: &RawMember<'a>) -> Checked<Owner> {
        let name = self.text(field.name, Role::FIELD_NAME)?;
        self.text(field.descriptor, Role::FIELD_DESCRIPTOR)?;
        require!(
            modifiers::suit_field(field.flags, self.file.flags(), self.major),
            "Field {name} has illegal modifiers {:#x}",
            field.flags
        );
        Ok(if field.flags.is_static() { Owner::StaticField(field.descriptor) } else { Owner::InstanceField })
    }

    /// JVMS 4.6.
    fn check_method(&mut self, method: &RawMember<'a>) -> Checked<Owner> {
        let (name, descriptor) = self.method_signature(method.name, method.descriptor)?;
        let mut flags = method.flags;
        if name == "<clinit>" {
            require!(self.major < 51 || flags.is_static(), "Method <clinit> is not static");
            flags = AccessFlags::STATIC;
        } else {
            require!(
                modifiers::suit_method(flags, name == "<init>", self.file.flags(), self.major),
                "Method {name} has illegal modifiers {flags:#x}"
            );
        }
        let parameter_slots = descriptor.parameter_slots() + usize::from(!flags.is_static());
        require!(parameter_slots <= MAX_PARAMETER_SLOTS, "Too many arguments in the signature of method {name}");
        Ok(Owner::Method { parameter_slots, has_code: !flags.is_abstract() && !flags.is_native() })
    }

    fn method_signature(&mut self, name: CpIndex, descriptor: CpIndex) -> Checked<(Name<'a>, MethodDescriptor<'a>)> {
        let name = self.text(name, Role::METHOD_NAME)?;
        let text = self.text(descriptor, Role::METHOD_DESCRIPTOR)?;
        let suits = match name.bytes() {
            b"<clinit>" if self.major >= 51 => text == "()V",
            [b'<', ..] => text.bytes().ends_with(b"V"),
            _ => true,
        };
        require!(suits, "Method {name:?} has illegal signature {text:?}");
        Ok((name, MethodDescriptor::new(text)))
    }

    fn expect(&self, index: CpIndex, tag: u8, what: &str) -> Checked {
        require!(self.pool.tag(index) == tag, "Invalid constant pool index {} for {what}", index.0);
        Ok(())
    }

    fn non_array_class(&self, index: CpIndex, what: &str) -> Checked<Name<'a>> {
        self.expect(index, tag::CLASS, what)?;
        let name = self.pool.class_name(index);
        require!(!name.is_array(), "Bad {what} name {name:?}");
        Ok(name)
    }
}
